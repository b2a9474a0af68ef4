/* bus.*. */
#include "model/scenes/bus.h"

#include "api/call.h"
#include "mix/readback.h"
#include "model/core/client.h"
#include "model/scenes/reverb_choice.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_duck.h"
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
    state.has.duck_scenes = bus->scene_duck != NULL;
    if (bus->scene_duck) state.duck_scenes = bus->scene_duck->settings;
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

static bool may_change(const struct call *call, bool names_duck_scenes, struct fault *fault) {
    return !names_duck_scenes || !call->client->remote ||
           fail(fault, FAULT_DENIED, "only a client on the Unix socket may set duck_scenes");
}

static bool duck_scenes(const struct call *call, struct bus *bus, bool is_on,
                        const struct wire_duck_scenes *change, struct fault *fault) {
    return scene_duck_set(bus, call->client, is_on ? change : NULL) || fail_no_memory(fault);
}

void api_bus_create(struct call *call, const struct wire_bus_create *params) {
    struct fault fault;
    struct held_responses held = {0};
    struct bus *bus = NULL;
    if (may_change(call, params->named.duck_scenes, &fault) &&
        hold_responses(call, &params->properties, &held, &fault))
        bus = bus_create(call->scene, params->name, &params->properties, params->fade, &fault);
    bool done =
        bus && (!params->named.duck_scenes ||
                duck_scenes(call, bus, params->has.duck_scenes, &params->duck_scenes, &fault));
    answer_or_wait(call, done, &held, &fault);
}

void api_bus_set(struct call *call, const struct wire_bus_set *params) {
    struct fault fault;
    struct bus *bus = bus_find(call->scene, params->name, &fault);
    const struct wire_bus_properties *change = &params->properties;
    struct held_responses held = {0};
    bool done =
        bus && may_change(call, params->named.duck_scenes, &fault) &&
        hold_responses(call, change, &held, &fault) &&
        (params->has.beat ? tempo_set_with_beat(bus, change, params->fade, params->beat, &fault)
                          : bus_set(bus, change, params->fade, &fault)) &&
        (!params->named.duck_scenes ||
         duck_scenes(call, bus, params->has.duck_scenes, &params->duck_scenes, &fault));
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
