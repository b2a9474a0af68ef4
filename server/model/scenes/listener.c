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

bool listener_set(struct scene *scene, const struct wire_listener_properties *change,
                  struct fault *fault) {
    struct listener listener = scene->listener;
    struct listener_properties asked = listener.properties;
    const struct listener_properties given = listener_properties_from_wire(change);
    property_mask changed = listener_properties_named(change);
    listener_properties_copy(&asked, &given, changed);
    if (!change->named.forward) asked.forward = listener.asked_forward;
    if (!change->named.up) asked.up = listener.asked_up;
    listener_update(&listener, &asked);
    if (!scene_may_schedule(scene, AT_ONCE, 0, fault)) return false;
    if (!command_set_listener(scene->mix, &listener.properties, changed,
                              core_at(scene->core, AT_ONCE)))
        return fail_no_memory(fault);
    scene->listener = listener;
    return true;
}

struct wire_listener_properties listener_report(const struct listener *listener) {
    return listener_properties_to_wire(&listener->properties);
}
