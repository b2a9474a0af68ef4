/* bus.*. */
#include "model/scenes/bus.h"

#include "api/call.h"
#include "mix/readback.h"
#include "model/scenes/reverb_choice.h"
#include "model/scenes/scene.h"
#include "model/scenes/tempo.h"
#include "model/sounds/responses.h"

static struct wire_bus_state describe(const struct bus *bus) {
    struct bus_reading reading = bus_read(bus->mix);
    struct wire_bus_state state = {
        .properties = bus->settings,
        .voices = bus->voice_count,
        .peak = reading.peak,
        .ducked = reading.duck,
        .beat = bus_read_beat(bus->mix),
        .has.beat = bus->settings.tempo > 0,
    };
    state.properties.reverb = reverb_choice_report(&bus->settings.reverb);
    memcpy(state.name, bus->name, sizeof state.name);
    return state;
}

static bool hold_responses(struct call *call, const struct wire_bus_properties *change,
                           struct held_responses *held, struct fault *fault) {
    return responses_hold(call->scene, change->effects.items, change->effects.count, held, fault);
}

static void answer_or_wait(struct call *call, bool done, struct held_responses *held,
                           const struct fault *fault) {
    responses_release(held);
    if (held->is_loading)
        call_retry_later(call);
    else
        call_answer(call, done, NULL, fault);
}

void api_bus_create(struct call *call, const struct wire_bus_create *params) {
    struct fault fault;
    struct held_responses held;
    bool done = hold_responses(call, &params->properties, &held, &fault) &&
                bus_create(call->scene, params->name, &params->properties, params->fade, &fault);
    answer_or_wait(call, done, &held, &fault);
}

void api_bus_set(struct call *call, const struct wire_bus_set *params) {
    struct fault fault;
    struct bus *bus = bus_find(call->scene, params->name, &fault);
    const struct wire_bus_properties *change = &params->properties;
    struct held_responses held = {0};
    bool done =
        bus && hold_responses(call, change, &held, &fault) &&
        (params->has.beat ? tempo_set_with_beat(bus, change, params->fade, params->beat, &fault)
                          : bus_set(bus, change, params->fade, &fault));
    answer_or_wait(call, done, &held, &fault);
}

void api_bus_get(struct call *call, const struct wire_bus_get *params) {
    struct fault fault;
    const struct bus *bus = bus_find(call->scene, params->name, &fault);
    if (bus)
        call_reply(call, &(struct wire_bus_get_result){describe(bus)});
    else
        call_fail(call, &fault);
}

void api_bus_list(struct call *call, const struct wire_bus_list *params) {
    (void)params;
    struct wire_bus_state *buses =
        call_allocate(call, list_length(&call->scene->buses) * sizeof *buses);
    if (!buses) return;
    size_t count = 0;
    LIST_EACH(link, &call->scene->buses) {
        buses[count++] = describe(CONTAINER_OF(link, struct bus, in_scene));
    }
    call_reply(call, &(struct wire_bus_list_result){.buses = {buses, count}});
}

void api_bus_free(struct call *call, const struct wire_bus_free *params) {
    struct fault fault;
    struct bus *bus = bus_find(call->scene, params->name, &fault);
    bool found = bus != NULL;
    if (found) bus_free(bus);
    call_answer(call, found, NULL, &fault);
}
