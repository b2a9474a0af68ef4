/* The nodes that are heard, each as one of the daemon's meshes. They are sent within a budget of
 * time in each frame, and then watched for moves and changes. */
#pragma once

#include "binding/variant.h"

/* Queues a node to be sent, or sent again, if it has triangles and is beneath a PinnaGeometry. */
void level_add(variant *node);
void level_remove(variant *node);

void level_update(double now);
bool level_is_sent(void);
void level_forget(void);

/* The nearest PinnaGeometry above the node, or null if the node is not heard. `material` receives
 * the nearest "pinna_material" metadata, or else that geometry's own. */
variant *geometry_above(variant *node, variant **material);
