#include "players/placement.h"

#include <math.h>

#include "binding/scene_tree.h"

/* After this long unmoved, a player is sent once more, which brings its Doppler shift to rest. */
#define REST_SECONDS 0.05

static double now;

/* Held back, since any other call would make libpinna send the moves before it. */
static pinna_transform *moves;
static uint32_t move_count, move_capacity;

static struct {
    GDObjectInstanceID viewport; /* of the 3D player that started last */
    GDObjectInstanceID node;
    struct pose pose;
    double moved_at;
    unsigned epoch;
} listener;

/* The 2D listener of one viewport, found once a frame. */
static struct flat_listener {
    GDExtensionObjectPtr viewport;
    struct flat_pose to_screen;
    float position[2], width;
} flat;

enum player_kind placement_kind(struct player *player) {
    static int in_editor = -1;
    if (in_editor < 0) in_editor = is_in_editor();
    return in_editor ? PLAYER_PLAIN : player->instance.class->kind;
}

/* Whether a pose is worth sending. */
static bool is_due(bool has_moved, double *moved_at) {
    bool has_come_to_rest = !has_moved && *moved_at > 0 && now - *moved_at > REST_SECONDS;
    if (has_moved || has_come_to_rest) *moved_at = has_moved ? now : 0;
    return has_moved || has_come_to_rest;
}

static variant *ears_of(variant *viewport) {
    variant *node = CALL(viewport, "get_audio_listener_3d");
    return as_bool(node) ? node : CALL(viewport, "get_camera_3d");
}

static void move_listener(void) {
    variant *node = ears_of(of_id(listener.viewport));
    if (!as_bool(node)) node = ears_of(get(scene_tree(), "root"));
    if (!as_bool(node)) return;
    struct pose pose = pose_of(as_object(node));
    pinna_vec3 forward = pose_axis(&pose, 2, -1), up = pose_axis(&pose, 1, 1), still = {0};
    bool has_moved = !pose_equals(&pose, &listener.pose);
    if (listener.node != id_of(node) || listener.epoch != connection_epoch())
        pinna_listener_jump(connection(), pose.origin, forward, up, still);
    else if (is_due(has_moved, &listener.moved_at))
        pinna_listener_move(connection(), pose.origin, forward, up, still);
    listener.node = id_of(node), listener.epoch = connection_epoch(), listener.pose = pose;
}

void placement_begin_frame(double seconds) {
    now = seconds;
    flat.viewport = NULL;
}

static void find_flat_listener(GDExtensionObjectPtr object) {
    if (flat.viewport == object) return;
    variant *viewport = of_object(object), *node = CALL(viewport, "get_audio_listener_2d");
    variant *to_screen = get(viewport, "canvas_transform");
    const float *size = native_of(get(CALL(viewport, "get_visible_rect"), "size"));
    flat =
        (struct flat_listener){object, *(struct flat_pose *)native_of(to_screen), .width = size[0]};
    struct flat_pose from = as_bool(node)
                                ? flat_pose_of(as_object(node))
                                : *(struct flat_pose *)native_of(CALL(to_screen, "affine_inverse"));
    for (int i = 0; i < 2; i++)
        flat.position[i] =
            from.origin[i] + (as_bool(node) ? 0 : (from.x[i] * size[0] + from.y[i] * size[1]) / 2);
}

/* A 2D player is heard on a screen that stands ahead of the listener, a quarter of its width away.
 * Only its direction comes from that: its distance runs from 1 to 2 over its max_distance. */
static pinna_vec3 flat_position(struct player *player) {
    find_flat_listener(player->viewport);
    struct flat_pose pose = flat_pose_of(player->instance.object);
    float x = pose.origin[0] - flat.position[0], y = pose.origin[1] - flat.position[1];
    float distance = 1 + hypotf(x, y) / fmaxf((float)player_number(player, MAX_DISTANCE_2D), 1);
    float strength = (float)player_number(player, PANNING_STRENGTH);
    float right = (flat.to_screen.x[0] * x + flat.to_screen.y[0] * y) * strength;
    float down = (flat.to_screen.x[1] * x + flat.to_screen.y[1] * y) * strength;
    float ahead = fmaxf(flat.width / 4, 1), scale = distance / hypotf(hypotf(right, down), ahead);
    return (pinna_vec3){right * scale, -down * scale, -ahead * scale};
}

static void hold_move(const pinna_transform *move) {
    if (move_count == move_capacity)
        moves = reallocate(moves, (move_capacity = 2 * move_count + 64) * sizeof *moves);
    moves[move_count++] = *move;
}

static void create_emitter(struct player *player) {
    if (placement_kind(player) == PLAYER_3D)
        listener.viewport = godot.object_get_instance_id(player->viewport);
    player->emitter.node = player_id(player);
    player->moved_at = 0;
    connection_create(&player->emitter, "emitter.create",
                      MAP("position", of_native(TYPE(VECTOR3), &player->sent.position), "direction",
                          of_native(TYPE(VECTOR3), &player->sent.direction)));
}

void placement_update(struct player *player) {
    enum player_kind kind = placement_kind(player);
    if (kind == PLAYER_PLAIN || !player->viewport) return;
    pinna_transform old = player->sent, *sent = &player->sent;
    *sent = (pinna_transform){player->emitter.handle,
                              .flags = PINNA_TRANSFORM_POSITION | PINNA_TRANSFORM_DIRECTION};
    if (kind == PLAYER_3D) {
        struct pose pose = pose_of(player->instance.object);
        sent->position = pose.origin, sent->direction = pose_axis(&pose, 2, -1);
    } else {
        sent->position = flat_position(player);
    }
    bool has_moved =
        !vec3_equals(old.position, sent->position) || !vec3_equals(old.direction, sent->direction);
    if (!player->emitter.handle)
        create_emitter(player);
    else if (is_due(has_moved, &player->moved_at))
        hold_move(sent);
}

void placement_send(void) {
    pinna_set_frame_time(connection(), now);
    move_listener();
    if (move_count) pinna_set_transforms(connection(), moves, move_count);
    move_count = 0;
}

void placement_release(struct player *player) {
    connection_notify_about(&player->emitter, "emitter.free", NULL);
    owner_set_handle(&player->emitter, 0);
}
