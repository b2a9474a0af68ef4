#include "model/scenes/tempo.h"

#include "mix/readback.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/core/registry.h"
#include "model/scenes/scene.h"

double quantum_from_wire(const struct wire_quantum *given) {
    if (given->has.unit) return given->unit == WIRE_QUANTUM_UNIT_BAR ? QUANTUM_BAR : 1;
    return given->has.beats ? given->beats : 0;
}

struct wire_quantum quantum_to_wire(double quantum) {
    return (struct wire_quantum){.unit = WIRE_QUANTUM_UNIT_BAR,
                                 .beats = quantum,
                                 .has = {.unit = quantum == QUANTUM_BAR, .beats = quantum > 0}};
}

static bool has_tempo(const struct bus *bus, uint64_t at) {
    if (bus->settings.tempo > 0) return true;
    const struct link *changes = scheduled_list(bus->scene->core, &bus_change_class, bus);
    if (!changes) return false;
    LIST_EACH(link, changes) {
        const struct scheduled_change *change =
            CONTAINER_OF(link, struct scheduled_change, in_target);
        const struct wire_bus_properties *values = change->values;
        if (change->at <= at && values->named.tempo && values->tempo > 0) return true;
    }
    return false;
}

bool tempo_check_quantize(const struct bus *bus, uint64_t at, struct fault *fault) {
    for (const struct bus *above = bus; above; above = above->parent)
        if (has_tempo(above, at)) return true;
    if (!bus)
        return fail(fault, FAULT_INVALID, "quantize needs a tempo, and the voice is on no bus");
    return fail(fault, FAULT_INVALID,
                "quantize needs a tempo, and neither bus \"%s\" nor one above it has one",
                bus->name);
}

bool tempo_set_with_beat(struct bus *bus, const struct wire_bus_properties *change, float fade,
                         double beat, struct fault *fault) {
    uint64_t at = core_at(bus->scene->core, AT_ONCE);
    if (!(change->named.tempo ? change->tempo > 0 : has_tempo(bus, at)))
        return fail(fault, FAULT_INVALID, "beat needs a tempo, and bus \"%s\" has none", bus->name);
    return scene_may_schedule(bus->scene, AT_ONCE, 1, fault) && bus_set(bus, change, fade, fault) &&
           (command_set_beat(bus->mix, beat, at) || fail_no_memory(fault));
}

/* ---- Beat events. The registry lists the buses that have ever wanted them. ---- */

static bool is_reporting(const struct bus *bus) {
    return bus->settings.beat_events && bus->settings.tempo > 0;
}

static void send_beats(const struct bus *bus) {
    for (struct beat beat; bus_take_beat(bus->mix, &beat);) {
        struct wire_bus_beat_event event = {
            .bar = beat.bar, .beat = beat.beat, .time = (int64_t)beat.time};
        memcpy(event.name, bus->name, sizeof event.name);
        scene_broadcast_event(bus->scene, &wire_bus_beat_event_type, &event);
    }
}

static bool poll_beats(struct module *module) {
    const struct registry *reporting = registry_from(module);
    bool expects_more = false;
    LIST_EACH(link, &reporting->all) {
        const struct bus *bus = CONTAINER_OF(link, struct bus, in_reporting);
        send_beats(bus);
        expects_more |= is_reporting(bus);
    }
    if (!expects_more || reporting->core->manual) return false;
    core_time(reporting->core); /* keeps the null clock from dozing */
    return true;
}

static void follow_bus(struct module *module, struct bus *bus) {
    struct registry *reporting = registry_from(module);
    if (!is_reporting(bus) || !list_is_empty(&bus->in_reporting)) return;
    list_append(&reporting->all, &bus->in_reporting);
}

static void forget_bus(struct module *module, struct bus *bus) {
    (void)module;
    list_remove(&bus->in_reporting);
}

static void end_scene(struct module *module, struct scene *scene) {
    LIST_EACH(link, &scene->buses) forget_bus(module, CONTAINER_OF(link, struct bus, in_scene));
}

bool tempo_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.poll = poll_beats,
                                              .bus_changed = follow_bus,
                                              .bus_freed = forget_bus,
                                              .scene_ended = end_scene,
                                              .destroy = registry_free};
    return registry_of(core, &class) || fail_no_memory(fault);
}
