#include "geometry/triangles.h"

#include <math.h>
#include <stdlib.h>

/* Mesh.ArrayType and Mesh.PrimitiveType. */
enum { ARRAY_VERTEX = 0, ARRAY_INDEX = 12, PRIMITIVE_TRIANGLES = 3 };

bool node_has_triangles(variant *node) {
    return is_a(node, "MeshInstance3D") || is_a(node, "GridMap") ||
           (is_a(node, "CSGShape3D") && as_bool(CALL(node, "is_root_shape"))) ||
           (is_a(node, "CollisionShape3D") && is_a(CALL(node, "get_parent"), "PhysicsBody3D"));
}

void triangles_begin(struct triangles *triangles, variant *node) {
    *triangles = (struct triangles){0};
    variant *pieces = CALL(node, "get_meshes");
    if (type_of(pieces) != TYPE(ARRAY)) {
        pieces = construct(TYPE(ARRAY), NULL);
        CALL(pieces, "append", construct(TYPE(TRANSFORM3D), NULL));
        CALL(pieces, "append", get(node, is_a(node, "MeshInstance3D") ? "mesh" : "shape"));
    }
    variant_keep(&triangles->pieces, pieces);
    variant_keep(&triangles->surfaces, construct(TYPE(DICTIONARY), NULL));
}

/* An Array of vertices and indices in turn. The indices may be null. */
static variant *surfaces_of(variant *mesh) {
    variant *surfaces = construct(TYPE(ARRAY), NULL);
    if (is_a(mesh, "ConcavePolygonShape3D")) {
        CALL(surfaces, "append", CALL(mesh, "get_faces"));
        CALL(surfaces, "append", of_null());
        return surfaces;
    }
    /* A copy draws its faces, whatever the node's own debug settings. */
    if (is_a(mesh, "Shape3D")) mesh = CALL(CALL(mesh, "duplicate"), "get_debug_mesh");
    for (int64_t i = 0; i < as_int(CALL(mesh, "get_surface_count")); i++) {
        variant *primitive = CALL(mesh, "surface_get_primitive_type", of_int(i));
        if (type_of(primitive) != TYPE(NIL) && as_int(primitive) != PRIMITIVE_TRIANGLES) continue;
        variant *arrays = CALL(mesh, "surface_get_arrays", of_int(i));
        if (type_of(item(arrays, ARRAY_VERTEX)) != TYPE(PACKED_VECTOR3_ARRAY)) continue;
        CALL(surfaces, "append", item(arrays, ARRAY_VERTEX));
        CALL(surfaces, "append", item(arrays, ARRAY_INDEX));
    }
    return surfaces;
}

static void *with_room(void *items, size_t *capacity, size_t needed, size_t item_size) {
    return needed <= *capacity ? items : reallocate(items, (*capacity = 2 * needed) * item_size);
}

static void add_surface(struct triangles *to, const struct pose *pose, variant *vertices,
                        variant *indices) {
    size_t count = (size_t)size_of(vertices), given = (size_t)size_of(indices);
    size_t corners = (given ? given : count) / 3 * 3;
    if (!count || !corners) return;
    const pinna_vec3 *points =
        godot.packed_vector3_array_operator_index_const(native_of(vertices), 0);
    const int32_t *order =
        given ? godot.packed_int32_array_operator_index_const(native_of(indices), 0) : NULL;
    to->vertices =
        with_room(to->vertices, &to->vertex_capacity, to->vertex_count + count, sizeof *points);
    to->indices =
        with_room(to->indices, &to->index_capacity, to->index_count + corners, sizeof *order);
    for (size_t i = 0; i < corners; i++)
        to->indices[to->index_count++] =
            (uint32_t)(to->vertex_count + (order ? (size_t)order[i] % count : i));
    for (size_t i = 0; i < count; i++)
        to->vertices[to->vertex_count++] = pose_apply(pose, points[i]);
}

/* The faces of a closed surface cancel out. If it also faces outward, it is a solid, such as a
 * wall; if inward, it is a room. Godot's front faces wind clockwise. */
static bool is_solid(const struct triangles *triangles, size_t first_index) {
    double sum[3] = {0}, area = 0, volume = 0;
    for (size_t i = first_index; i < triangles->index_count; i += 3) {
        pinna_vec3 a = triangles->vertices[triangles->indices[i]];
        pinna_vec3 b = triangles->vertices[triangles->indices[i + 1]];
        pinna_vec3 c = triangles->vertices[triangles->indices[i + 2]];
        double u[3] = {c.x - a.x, c.y - a.y, c.z - a.z}, v[3] = {b.x - a.x, b.y - a.y, b.z - a.z};
        double normal[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                            u[0] * v[1] - u[1] * v[0]};
        for (int axis = 0; axis < 3; axis++) sum[axis] += normal[axis], area += fabs(normal[axis]);
        volume += normal[0] * a.x + normal[1] * a.y + normal[2] * a.z;
    }
    return fabs(sum[0]) + fabs(sum[1]) + fabs(sum[2]) <= 1e-3 * area && volume >= 0;
}

bool triangles_read_piece(struct triangles *triangles) {
    SCOPE;
    variant *pose = item(&triangles->pieces, triangles->next_piece);
    if (type_of(pose) != TYPE(TRANSFORM3D)) return false;
    variant *mesh = item(&triangles->pieces, triangles->next_piece + 1);
    triangles->next_piece += 2;
    variant *surfaces = lookup(&triangles->surfaces, mesh);
    if (type_of(surfaces) == TYPE(NIL))
        store(&triangles->surfaces, mesh, surfaces = surfaces_of(mesh));
    size_t first_index = triangles->index_count;
    for (int64_t i = 0, count = size_of(surfaces); i < count; i += 2)
        add_surface(triangles, native_of(pose), item(surfaces, i), item(surfaces, i + 1));
    triangles->is_open = triangles->is_open || !is_solid(triangles, first_index);
    return true;
}

void triangles_free(struct triangles *triangles) {
    free(triangles->vertices);
    free(triangles->indices);
    variant_keep(&triangles->pieces, of_null());
    variant_keep(&triangles->surfaces, of_null());
    *triangles = (struct triangles){0};
}
