#include "geometry/level.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

#include "geometry/triangles.h"
#include "platform/clocks.h"
#include "session/connection.h"

#define SENDING_SECONDS 0.003 /* of each frame */
#define MOVING_SECONDS 2.0    /* a part that has moved is looked at in every frame for so long */

/* Godot does not say when a node moves or its mesh changes, so the parts are looked at in turn. */
enum { POSES_IN_A_FRAME = 1000, SHAPES_IN_A_FRAME = 50, MOST_SIBLINGS = 64 };

enum { SENT_IN_A_FRAME = 256 }; /* leaves most of libpinna's reserved handles to the players */

struct part {
    struct owner mesh;
    GDExtensionObjectPtr node;
    struct pose pose;
    int64_t shape; /* a hash that changes with its mesh */
    bool is_enabled;
    double moved_at;

    struct part **list; /* `waiting`, `moving` or NULL */
    struct part *prev, *next;
    UT_hash_handle hh;
};

static struct part *parts, *waiting, *moving;
static struct part *next_pose, *next_shape;

/* The part whose triangles are being read. */
static struct part *reading;
static struct triangles triangles;

static void move_to(struct part *part, struct part **list) {
    if (part == reading) triangles_free(&triangles), reading = NULL;
    if (part->list) DL_DELETE(*part->list, part);
    if (list) DL_APPEND(*list, part);
    part->list = list;
}

static void withdraw(struct part *part) {
    connection_notify_about(&part->mesh, "geometry.free", NULL);
    owner_set_handle(&part->mesh, 0);
}

static void part_free(struct part *part) {
    withdraw(part);
    move_to(part, NULL);
    if (next_pose == part) next_pose = part->hh.next;
    if (next_shape == part) next_shape = part->hh.next;
    HASH_DEL(parts, part);
    free(part);
}

static struct part *part_of(variant *node) {
    GDExtensionObjectPtr object = as_object(node);
    struct part *part;
    HASH_FIND_PTR(parts, &object, part);
    return part;
}

static void on_mesh_event(struct owner *owner, const pinna_event *event) {
    if (event->type == PINNA_EVENT_DISCONNECTED) move_to((struct part *)owner, &waiting);
}

/* Only notes the node, since a whole level enters the tree in one frame. */
void level_add(variant *node) {
    struct part *part = part_of(node);
    if (!part) {
        part = allocate(sizeof *part);
        *part = (struct part){.mesh = {.node = id_of(node), .on_event = on_mesh_event},
                              .node = as_object(node)};
        HASH_ADD_PTR(parts, node, part);
    }
    move_to(part, &waiting);
}

void level_remove(variant *node) {
    struct part *part = part_of(node);
    if (part) part_free(part);
}

variant *geometry_above(variant *node, variant **material) {
    variant *key = of_name("pinna_material");
    *material = NULL;
    /* A character's body would shut in its own camera and voice. */
    for (; as_bool(node) && !is_a(node, "CharacterBody3D"); node = CALL(node, "get_parent")) {
        if (!*material && as_bool(CALL(node, "has_meta", key)))
            *material = CALL(node, "get_meta", key);
        if (!is_a(node, "PinnaGeometry")) continue;
        if (!*material) *material = get(node, "material");
        return node;
    }
    return of_null();
}

static bool is_heard(variant *material) {
    return material && strcmp(as_text(material), "none") != 0;
}

static bool is_enabled(variant *node) {
    return is_a(node, "CollisionShape3D") ? !as_bool(get(node, "disabled"))
                                          : as_bool(CALL(node, "is_visible_in_tree"));
}

static int64_t shape_of(variant *node) {
    variant *shape = get(node, "shape");
    return godot.variant_hash(MAP("mesh", CALL(node, "get_base"), "box", CALL(node, "get_aabb"),
                                  "shape", of_int((int64_t)id_of(shape)), "size",
                                  get(shape, "size")));
}

struct bounds {
    float low[3], high[3];
};

static struct bounds bounds_of(const struct pose *pose, const pinna_vec3 *points, size_t count) {
    struct bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        pinna_vec3 point = pose_apply(pose, points[i]);
        const float at[3] = {point.x, point.y, point.z};
        for (int axis = 0; axis < 3; axis++) {
            if (at[axis] < bounds.low[axis]) bounds.low[axis] = at[axis];
            if (at[axis] > bounds.high[axis]) bounds.high[axis] = at[axis];
        }
    }
    return bounds;
}

/* Whether `node` is a mesh that is heard, and that fills the same box within a tenth. */
static bool fills(variant *node, const struct pose *pose, struct bounds box) {
    variant *material;
    if (!is_a(node, "MeshInstance3D") || !is_enabled(node) ||
        !as_bool(geometry_above(node, &material)) || !is_heard(material))
        return false;
    struct pose mesh_pose = pose_of(as_object(node));
    variant *aabb = CALL(node, "get_aabb");
    pinna_vec3 corners[8], own[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = as_vec3(CALL(aabb, "get_endpoint", of_int(i)));
        own[i] = (pinna_vec3){(i & 1 ? box.high : box.low)[0], (i & 2 ? box.high : box.low)[1],
                              (i & 4 ? box.high : box.low)[2]};
    }
    struct bounds a = bounds_of(&mesh_pose, corners, 8), b = bounds_of(pose, own, 8);
    for (int axis = 0; axis < 3; axis++) {
        float slack = 0.1f * (b.high[axis] - b.low[axis]) + 0.05f;
        if (fabsf(a.low[axis] - b.low[axis]) > slack || fabsf(a.high[axis] - b.high[axis]) > slack)
            return false;
    }
    return true;
}

/* A wall is often a mesh and a collision shape alike, and must not count as two walls. */
static bool doubles_a_mesh(variant *node, const struct pose *pose) {
    if (!is_a(node, "CollisionShape3D")) return false;
    struct bounds box = bounds_of(native_of(construct(TYPE(TRANSFORM3D), NULL)), triangles.vertices,
                                  triangles.vertex_count);
    variant *body = CALL(node, "get_parent");
    int64_t count = as_int(CALL(body, "get_child_count"));
    for (int64_t i = 0; i < count && i < MOST_SIBLINGS; i++)
        if (fills(CALL(body, "get_child", of_int(i)), pose, box)) return true;
    return fills(CALL(body, "get_parent"), pose, box) ||
           (as_int(CALL(node, "get_child_count")) &&
            fills(CALL(node, "get_child", of_int(0)), pose, box));
}

static void send_part(struct part *part, variant *node, variant *material) {
    withdraw(part);
    part->pose = pose_of(part->node), part->is_enabled = is_enabled(node);
    if (!triangles.index_count || doubles_a_mesh(node, &part->pose)) return;
    float matrix[16];
    pose_to_matrix(&part->pose, matrix);
    pinna_mesh_options options = PINNA_MESH_OPTIONS_INIT;
    options.material = as_text(material);
    options.transform = matrix;
    options.solid = !triangles.is_open;
    options.enabled = part->is_enabled;
    owner_set_handle(&part->mesh,
                     pinna_mesh_add(connection(), triangles.vertices,
                                    (uint32_t)triangles.vertex_count, triangles.indices,
                                    (uint32_t)(triangles.index_count / 3), &options)
                         .id);
}

/* Takes one short step with the first waiting part. Returns whether that sent the part. */
static bool send_some(void) {
    SCOPE;
    struct part *part = waiting;
    if (reading && triangles_read_piece(&triangles)) return false;
    variant *node = of_object(part->node), *material;
    if (!node_has_triangles(node) || !as_bool(geometry_above(node, &material)) ||
        !is_heard(material)) {
        part_free(part);
    } else if (!reading) {
        part->shape = shape_of(node);
        triangles_begin(&triangles, node);
        reading = part;
    } else {
        send_part(part, node, material);
        move_to(part, NULL);
        return true;
    }
    return false;
}

static void check_pose(struct part *part, double now) {
    if (!part->mesh.handle || part->list == &waiting) return;
    struct pose pose = pose_of(part->node);
    if (pose_equals(&pose, &part->pose)) {
        if (part->list && now - part->moved_at > MOVING_SECONDS) move_to(part, NULL);
        return;
    }
    float matrix[16];
    pose_to_matrix(&pose, matrix);
    pinna_mesh_set_transform(connection(), (pinna_mesh){part->mesh.handle}, matrix);
    part->pose = pose, part->moved_at = now;
    if (!part->list) move_to(part, &moving);
}

static void check_shape(struct part *part) {
    SCOPE;
    variant *node = of_object(part->node);
    if (part->list == &waiting) return;
    if (shape_of(node) != part->shape) {
        move_to(part, &waiting);
    } else if (is_enabled(node) != part->is_enabled) {
        part->is_enabled = !part->is_enabled;
        connection_notify_about(&part->mesh, "geometry.set",
                                MAP("enabled", of_bool(part->is_enabled)));
    }
}

void level_update(double now) {
    struct part *part, *next;
    DL_FOREACH_SAFE(moving, part, next) check_pose(part, now);
    if (!next_pose) next_pose = parts;
    for (int i = 0; next_pose && i < POSES_IN_A_FRAME; i++, next_pose = next_pose->hh.next)
        if (!next_pose->list) check_pose(next_pose, now);
    if (!next_shape) next_shape = parts;
    for (int i = 0; next_shape && i < SHAPES_IN_A_FRAME; i++, next_shape = next_shape->hh.next)
        check_shape(next_shape);
    double deadline = os_now() + SENDING_SECONDS;
    for (int sent = 0; waiting && sent < SENT_IN_A_FRAME && os_now() < deadline;)
        sent += send_some();
}

bool level_is_sent(void) {
    return !waiting;
}

void level_forget(void) {
    while (parts) part_free(parts);
}
