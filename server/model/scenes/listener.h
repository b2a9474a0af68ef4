/* A scene's listener: the position and orientation from which the scene is heard.
 *
 * If `forward` and `up` are parallel, the listener keeps its last valid orientation. */
#pragma once

#include "mix/properties.h"
#include "model/core/scheduled.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct scene;

struct listener {
    struct listener_properties properties;
    vec3 asked_forward, asked_up; /* so that the two can be set one after the other */
};

/* Its target is the scene. */
extern const struct change_class listener_change_class;

void listener_init(struct listener *listener);

/* Changes the control half alone. */
void listener_update(struct listener *listener, const struct listener_properties *asked);

bool listener_set(struct scene *scene, const struct wire_listener_properties *change,
                  struct fault *fault);
struct wire_listener_properties listener_report(const struct listener *listener);
