#include "mix/core/motion.h"

/* The share of the way that these frames go. */
static float glide_share(float *remaining, int frames) {
    float whole = MAX(*remaining, (float)frames);
    *remaining = whole - (float)frames;
    return (float)frames / whole;
}

void head_advance(struct head *head, int frames) {
    if (head->remaining <= 0) return;
    float share = glide_share(&head->remaining, frames), agreement = 0, square = 0;
    for (int i = 0; i < 4; i++) agreement += head->now[i] * head->goal[i];
    for (int i = 0; i < 4; i++) {
        /* A quaternion and its negative are one turn: take the nearer. */
        head->now[i] = lerpf(head->now[i], agreement < 0 ? -head->goal[i] : head->goal[i], share);
        square += head->now[i] * head->now[i];
    }
    for (int i = 0; i < 4; i++) head->now[i] /= sqrtf(square);
}

static vec3 head_turn(const struct head *head, vec3 axis) {
    vec3 imaginary = vec3_from(head->now), twice = vec3_scale(vec3_cross(imaginary, axis), 2);
    return vec3_add(vec3_add_scaled(axis, twice, head->now[3]), vec3_cross(imaginary, twice));
}

static vec3 bounded(vec3 a) {
    const float most = SPATIAL_MAX_COORDINATE;
    return (vec3){clampf(a.x, -most, most), clampf(a.y, -most, most), clampf(a.z, -most, most)};
}

/* Leaves the results alone unless the two make an orientation. */
static void orient(vec3 forward, vec3 up, vec3 *good_forward, vec3 *good_up) {
    forward = vec3_unit(forward);
    vec3 side = vec3_cross(forward, vec3_unit(up));
    if (vec3_length(side) < 1e-4f) return;
    *good_forward = forward;
    *good_up = vec3_cross(vec3_unit(side), forward);
}

void mix_listener_init(struct mix_listener *listener) {
    vec3 forward = listener_defaults.forward, up = listener_defaults.up;
    *listener = (struct mix_listener){.now = listener_defaults,
                                      .goal = listener_defaults,
                                      .asked_forward = forward,
                                      .asked_up = up,
                                      .pace = PACE_AT_REST,
                                      .forward = forward,
                                      .up = up};
}

void mix_listener_aim(struct mix_listener *listener, const struct listener_properties *properties,
                      property_mask changed, float frames) {
    if (changed & LISTENER_POSITION) listener->goal.position = bounded(properties->position);
    if (changed & LISTENER_VELOCITY) listener->goal.velocity = bounded(properties->velocity);
    if (changed & LISTENER_FORWARD) listener->asked_forward = bounded(properties->forward);
    if (changed & LISTENER_UP) listener->asked_up = bounded(properties->up);
    orient(listener->asked_forward, listener->asked_up, &listener->goal.forward,
           &listener->goal.up);
    listener->remaining = MAX(frames, 1);
}

void mix_listener_advance(struct mix_listener *listener, int frames) {
    if (listener->remaining <= 0) return;
    struct listener_properties *now = &listener->now, *goal = &listener->goal;
    float left = 1 - glide_share(&listener->remaining, frames);
    now->position = vec3_lerp(goal->position, now->position, left);
    now->velocity = vec3_lerp(goal->velocity, now->velocity, left);
    now->forward = vec3_lerp(goal->forward, now->forward, left);
    now->up = vec3_lerp(goal->up, now->up, left);
    orient(now->forward, now->up, &listener->forward, &listener->up);
}

static vec3 into_world(const struct spatial_listener *frame, vec3 local) {
    vec3 sideways = vec3_scale(frame->right, local.x);
    return vec3_add_scaled(vec3_add_scaled(sideways, frame->up, local.y), frame->back, local.z);
}

void mix_listener_describe(const struct mix_listener *listener,
                           const struct scene_properties *scene, const struct head *head,
                           struct spatial_listener *out) {
    out->position = listener->now.position;
    out->velocity = listener->now.velocity;
    out->relative_back = scene->handedness == SCENE_HANDEDNESS_LEFT ? -1 : 1;
    out->right = vec3_scale(vec3_cross(listener->forward, listener->up), out->relative_back);
    out->up = listener->up;
    out->back = vec3_scale(listener->forward, -1);
    out->doppler = scene->doppler * scene->meters_per_unit / scene->speed_of_sound;
    if (!head || head->now[3] == 1) return;
    struct spatial_listener body = *out;
    out->right = into_world(&body, head_turn(head, (vec3){1, 0, 0}));
    out->up = into_world(&body, head_turn(head, (vec3){0, 1, 0}));
    out->back = into_world(&body, head_turn(head, (vec3){0, 0, 1}));
}
