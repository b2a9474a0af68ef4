/* Where nodes are. Poses are read for many nodes in every frame, so they skip the call by name. */
#pragma once

#include <pinna.h>

#include "binding/variant.h"

/* Godot's Transform3D. */
struct pose {
    float rows[3][3];
    pinna_vec3 origin;
};

/* Godot's Transform2D. */
struct flat_pose {
    float x[2], y[2], origin[2];
};

/* Of a Node3D and of a CanvasItem that are inside the tree. */
struct pose pose_of(GDExtensionObjectPtr node);
struct flat_pose flat_pose_of(GDExtensionObjectPtr node);

pinna_vec3 pose_axis(const struct pose *pose, int axis, float sign); /* of length 1, or zero */
pinna_vec3 pose_apply(const struct pose *pose, pinna_vec3 point);
bool pose_equals(const struct pose *a, const struct pose *b);
void pose_to_matrix(const struct pose *pose, float matrix[16]); /* column by column */

pinna_vec3 as_vec3(variant *vector);

static inline bool vec3_equals(pinna_vec3 a, pinna_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

variant *scene_tree(void);
bool is_in_editor(void);
