#include "binding/scene_tree.h"

#include <math.h>

/* Godot names a method's signature by a hash, which it keeps from one version to the next. */
static void read_pose(GDExtensionMethodBindPtr *method, const char *class, GDExtensionInt hash,
                      GDExtensionObjectPtr node, void *pose) {
    if (!*method)
        *method = godot.classdb_get_method_bind(native_of(of_name(class)),
                                                native_of(of_name("get_global_transform")), hash);
    godot.object_method_bind_ptrcall(*method, node, NULL, pose);
}

struct pose pose_of(GDExtensionObjectPtr node) {
    static GDExtensionMethodBindPtr method;
    struct pose pose;
    read_pose(&method, "Node3D", 3229777777, node, &pose);
    return pose;
}

struct flat_pose flat_pose_of(GDExtensionObjectPtr node) {
    static GDExtensionMethodBindPtr method;
    struct flat_pose pose;
    read_pose(&method, "CanvasItem", 3814499831, node, &pose);
    return pose;
}

pinna_vec3 pose_axis(const struct pose *pose, int axis, float sign) {
    float x = pose->rows[0][axis], y = pose->rows[1][axis], z = pose->rows[2][axis];
    float length = sqrtf(x * x + y * y + z * z), scale = length > 0 ? sign / length : 0;
    return (pinna_vec3){x * scale, y * scale, z * scale};
}

static float dot(const float row[3], pinna_vec3 point) {
    return row[0] * point.x + row[1] * point.y + row[2] * point.z;
}

pinna_vec3 pose_apply(const struct pose *pose, pinna_vec3 point) {
    return (pinna_vec3){dot(pose->rows[0], point) + pose->origin.x,
                        dot(pose->rows[1], point) + pose->origin.y,
                        dot(pose->rows[2], point) + pose->origin.z};
}

pinna_vec3 as_vec3(variant *vector) {
    return type_of(vector) == TYPE(VECTOR3) ? *(pinna_vec3 *)native_of(vector) : (pinna_vec3){0};
}

variant *scene_tree(void) {
    return CALL(singleton("Engine"), "get_main_loop");
}

bool is_in_editor(void) {
    return as_bool(CALL(singleton("Engine"), "is_editor_hint"));
}

bool pose_equals(const struct pose *a, const struct pose *b) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (a->rows[row][column] != b->rows[row][column]) return false;
    return vec3_equals(a->origin, b->origin);
}

void pose_to_matrix(const struct pose *pose, float matrix[16]) {
    const float last[4] = {pose->origin.x, pose->origin.y, pose->origin.z, 1};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            matrix[4 * column + row] = column == 3 ? last[row]
                                       : row == 3  ? 0
                                                   : pose->rows[row][column];
}
