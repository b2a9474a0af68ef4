#include "mix/core/motion.h"

#define REST_SECONDS 0.25f

/* Times of arrival are only good to a block, so a velocity derived from them is a mean over about
 * so long. */
#define UNSTAMPED_SECONDS 0.15f

uint64_t speedometer_rest_time(double now, float rate) {
    return (uint64_t)(now + REST_SECONDS * rate + 0.5);
}

static void derive(struct speedometer *meter, vec3 step, float elapsed,
                   const struct arrival *arrival, vec3 *velocity) {
    if (elapsed > REST_SECONDS * arrival->rate) {
        *velocity = meter->travelled = (vec3){0, 0, 0};
        meter->elapsed = 0;
        return;
    }
    if (arrival->stamped && elapsed <= 0) return;
    float kept = arrival->stamped ? 0 : fmaxf(1 - elapsed / (UNSTAMPED_SECONDS * arrival->rate), 0);
    meter->travelled = vec3_add_scaled(step, meter->travelled, kept);
    meter->elapsed = elapsed + meter->elapsed * kept;
    vec3 mean = vec3_scale(meter->travelled, arrival->rate / meter->elapsed);
    if (vec3_is_finite(mean))
        *velocity = mean;
    else
        meter->travelled = (vec3){0, 0, 0}, meter->elapsed = 0;
}

bool speedometer_update(struct speedometer *meter, vec3 step, bool jumps,
                        const struct arrival *arrival, vec3 *velocity) {
    float elapsed = (float)(arrival->stamp - meter->moved_at);
    bool is_measured = !jumps && !meter->jumped;
    meter->moved_at = arrival->stamp;
    meter->jumped = false;
    if (!is_measured) return false;
    derive(meter, step, elapsed, arrival, velocity);
    meter->rests_at = speedometer_rest_time(arrival->now, arrival->rate);
    return true;
}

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
                                      .speedometer = SPEEDOMETER_AT_REST,
                                      .forward = forward,
                                      .up = up};
}

static void aim(struct mix_listener *listener, const struct listener_properties *properties,
                property_mask changed, float frames) {
    if (changed & LISTENER_POSITION) listener->goal.position = bounded(properties->position);
    if (changed & LISTENER_VELOCITY) listener->goal.velocity = bounded(properties->velocity);
    if (changed & LISTENER_FORWARD) listener->asked_forward = bounded(properties->forward);
    if (changed & LISTENER_UP) listener->asked_up = bounded(properties->up);
    orient(listener->asked_forward, listener->asked_up, &listener->goal.forward,
           &listener->goal.up);
    listener->remaining = MAX(frames, 1);
}

static bool is_given_velocity(const struct mix_listener *listener) {
    return vec3_dot(listener->goal.velocity, listener->goal.velocity) > 0;
}

void mix_listener_set(struct mix_listener *listener, const struct listener_properties *properties,
                      property_mask changed) {
    aim(listener, properties, changed, 0);
    if (is_given_velocity(listener)) listener->derived_goal = (vec3){0, 0, 0};
    if (!(changed & LISTENER_POSITION)) return;
    /* At once, so that a move that follows in the same block starts from the new place. */
    listener->now.position = listener->goal.position;
    listener->speedometer.jumped = true;
}

void mix_listener_move(struct mix_listener *listener, const struct listener_properties *properties,
                       const struct arrival *arrival, bool jumps) {
    vec3 step = vec3_sub(properties->position, listener->goal.position);
    float frames = pace_update(&listener->pace, arrival);
    aim(listener, properties, LISTENER_ALL, jumps ? 0 : frames);
    if (jumps) listener->now.position = listener->goal.position;
    speedometer_update(&listener->speedometer, step, jumps, arrival, &listener->derived_goal);
    listener->derived_goal =
        is_given_velocity(listener) ? (vec3){0, 0, 0} : bounded(listener->derived_goal);
}

void mix_listener_rest_if_stale(struct mix_listener *listener, uint64_t now, float frames) {
    if (listener->speedometer.rests_at > now) return;
    listener->speedometer.rests_at = UINT64_MAX;
    listener->derived_goal = (vec3){0, 0, 0};
    if (vec3_dot(listener->derived, listener->derived) > 0)
        listener->remaining = MAX(listener->remaining, frames);
}

void mix_listener_advance(struct mix_listener *listener, int frames) {
    if (listener->remaining <= 0) return;
    struct listener_properties *now = &listener->now, *goal = &listener->goal;
    float left = 1 - glide_share(&listener->remaining, frames);
    now->position = vec3_lerp(goal->position, now->position, left);
    now->velocity = vec3_lerp(goal->velocity, now->velocity, left);
    listener->derived = vec3_lerp(listener->derived_goal, listener->derived, left);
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
    out->derived_velocity = listener->derived;
    out->relative_back = scene->handedness == SCENE_HANDEDNESS_LEFT ? -1 : 1;
    out->right = vec3_scale(vec3_cross(listener->forward, listener->up), out->relative_back);
    out->up = listener->up;
    out->back = vec3_scale(listener->forward, -1);
    out->doppler = doppler_factor(scene);
    out->still_air = scene->still_air;
    out->is_ambisonic = scene->pan_law == SCENE_PAN_LAW_AMBISONIC;
    if (!head || head->now[3] == 1) return;
    struct spatial_listener body = *out;
    out->right = into_world(&body, head_turn(head, (vec3){1, 0, 0}));
    out->up = into_world(&body, head_turn(head, (vec3){0, 1, 0}));
    out->back = into_world(&body, head_turn(head, (vec3){0, 0, 1}));
}
