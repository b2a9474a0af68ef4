#include "model/scenes/listener.h"

#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/scene.h"

/* The sine of the least angle between `forward` and `up`. */
#define LEAST_SPREAD 1e-4f

void listener_init(struct listener *listener) {
    *listener =
        (struct listener){listener_defaults, listener_defaults.forward, listener_defaults.up};
}

void listener_update(struct listener *listener, const struct listener_properties *asked) {
    listener->properties.position = asked->position;
    listener->properties.velocity = asked->velocity;
    listener->asked_forward = asked->forward;
    listener->asked_up = asked->up;
    if (vec3_length(vec3_cross(vec3_unit(asked->forward), vec3_unit(asked->up))) < LEAST_SPREAD)
        return;
    listener->properties.forward = asked->forward;
    listener->properties.up = asked->up;
}

static void merge(struct listener *listener, const struct wire_listener_properties *change) {
    struct listener_properties asked = listener->properties;
    const struct listener_properties given = listener_properties_from_wire(change);
    listener_properties_copy(&asked, &given, listener_properties_named(change));
    if (!change->named.forward) asked.forward = listener->asked_forward;
    if (!change->named.up) asked.up = listener->asked_up;
    listener_update(listener, &asked);
}

static void apply_scheduled(void *scene, const void *values) {
    merge(&((struct scene *)scene)->listener, values);
}

const struct change_class listener_change_class = {"listener.set", &wire_listener_properties_type,
                                                   apply_scheduled};

bool listener_set(struct scene *scene, const struct wire_listener_properties *change,
                  struct fault *fault) {
    if (!scene_may_schedule(scene, AT_ONCE, 0, fault)) return false;
    struct core *core = scene->core;
    uint64_t at = core_at(core, AT_ONCE);
    bool is_later = scheduled_is_later(core, at);
    struct listener listener = scene->listener;
    struct wire_listener_properties earlier = {0}, values = *change;
    if (is_later) scheduled_overlay(core, &listener_change_class, scene, &earlier);
    merge(&listener, &earlier);
    merge(&listener, change);
    /* The mixer takes `forward` and `up` together. */
    if (change->named.forward || change->named.up) {
        vec3_store(values.forward, listener.asked_forward);
        vec3_store(values.up, listener.asked_up);
        values.named.forward = values.named.up = values.has.forward = values.has.up = true;
    }
    struct scheduled_change *scheduled =
        is_later ? scheduled_add(core, &listener_change_class, scene, &values, &values, 0, at)
                 : NULL;
    if ((is_later && !scheduled) || !command_set_listener(scene->mix, &listener.properties,
                                                          listener_properties_named(change), at))
        return scheduled_remove(core, scheduled), fail_no_memory(fault);
    if (!is_later) scene->listener = listener;
    return true;
}

struct wire_listener_properties listener_report(const struct listener *listener) {
    return listener_properties_to_wire(&listener->properties);
}
