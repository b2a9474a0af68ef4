#include "dsp/spatial.h"

#include "dsp/kernels/elementary.h"

#define TINY 1e-18f
#define MAX_DOPPLER 4.0f
#define MAX_DISTANCE_GAIN 1e9f

/* What a first-order decoder for two speakers adds to each for a source ahead. */
#define AMBISONIC_FRONT 0.0957f

struct triple {
    vfloat x, y, z;
};

/* The vector of lanes in hand, from lane `first`. */
struct group {
    struct spatial_lanes *lanes;
    int first;
    vfloat share; /* of the way to the goals that this step goes */
    vint fresh, relative;
};

VECTOR_INLINE vint lanes_in(unsigned mask, int first) {
    return ((int32_t)(mask >> first) & (((vint){0} + 1) << (vint){VECTOR_EACH()})) != 0;
}

VECTOR_INLINE vfloat dot(struct triple a, struct triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

VECTOR_INLINE vfloat along(struct triple a, vec3 axis) {
    return a.x * axis.x + a.y * axis.y + a.z * axis.z;
}

VECTOR_INLINE vfloat glide_axis(const struct group *group, struct spatial_glide *glide, int axis) {
    float *now = glide->now[axis] + group->first;
    vfloat goal = vector_clamp(vector_load(glide->goal[axis] + group->first),
                               -SPATIAL_MAX_COORDINATE, SPATIAL_MAX_COORDINATE);
    vfloat value = goal + (vector_load(now) - goal) * (1 - group->share);
    vector_store(now, value);
    return value;
}

VECTOR_INLINE struct triple advance(const struct group *group, struct spatial_glide *glide) {
    return (struct triple){glide_axis(group, glide, 0), glide_axis(group, glide, 1),
                           glide_axis(group, glide, 2)};
}

VECTOR_INLINE vfloat beyond(vfloat offset, vfloat half_size) {
    return offset - vector_min(vector_max(offset, -half_size), half_size);
}

VECTOR_INLINE struct triple nearest_point(const struct group *group, struct triple centre) {
    float(*half)[SPATIAL_LANES] = group->lanes->half_size;
    return (struct triple){beyond(centre.x, vector_load(half[0] + group->first)),
                           beyond(centre.y, vector_load(half[1] + group->first)),
                           beyond(centre.z, vector_load(half[2] + group->first))};
}

VECTOR_INLINE vfloat attenuate(const struct group *group, vfloat distance, bool curved) {
    const struct spatial_lanes *lanes = group->lanes;
    vfloat min = vector_load(lanes->min_distance + group->first);
    vfloat max = vector_load(lanes->max_distance + group->first);
    vfloat rolloff = vector_load(lanes->rolloff + group->first);
    vfloat held = vector_max(vector_min(distance, max), min);
    vfloat left = 1 - (held - min) / vector_max(max - min, vector_splat(TINY));
    vfloat inverse = min / (min + rolloff * (held - min));
    if (!curved) return left * inverse;

    vint model = *(const vint *)(lanes->attenuation + group->first);
    vint linear = model == ATTENUATION_LINEAR;
    vfloat edge = vector_min(10 * left, vector_splat(1));
    vint exponential = model == ATTENUATION_EXPONENTIAL;
    vfloat gain = vector_select(model == ATTENUATION_INVERSE, edge, left) * inverse;
    if (vector_any(linear | exponential)) {
        vfloat power = vector_pow(vector_select(linear, left, min / held), rolloff);
        gain = vector_select(linear, power, vector_select(exponential, edge * power, gain));
    }
    return vector_select(model == ATTENUATION_NONE, vector_splat(1), gain);
}

/* The curves that do not fade to silence. Where a formula has no meaning, the gain is 1. */
VECTOR_INLINE vfloat attenuate_openly(const struct group *group, vfloat distance, vint clamps) {
    const struct spatial_lanes *lanes = group->lanes;
    vfloat min = vector_load(lanes->min_distance + group->first);
    vfloat max = vector_load(lanes->max_distance + group->first);
    vfloat rolloff = vector_load(lanes->rolloff + group->first);
    vint model = *(const vint *)(lanes->attenuation + group->first);
    vfloat held = vector_select(clamps, vector_max(vector_min(distance, max), min), distance);
    vfloat past = rolloff * (held - min), gain = min / vector_max(min + past, vector_splat(TINY));
    vint has_min = min > SPATIAL_LEAST_DISTANCE, is_defined = has_min & (min + past > 0);

    vint linear = model == ATTENUATION_LINEAR, exponential = model == ATTENUATION_EXPONENTIAL;
    if (vector_any(linear | exponential)) {
        vint has_span = vector_abs(max - min) > 2 * SPATIAL_LEAST_DISTANCE;
        vfloat line = 1 - past / vector_select(has_span, max - min, vector_splat(1));
        vfloat power = vector_pow(min / vector_max(held, vector_splat(TINY)), rolloff);
        gain = vector_select(linear, line, vector_select(exponential, power, gain));
        is_defined = (is_defined & ((linear | exponential) == 0)) | (linear & has_span) |
                     (exponential & has_min & (held > 0));
    }
    is_defined &= model != ATTENUATION_NONE;
    return vector_select(is_defined, vector_clamp(gain, 0, MAX_DISTANCE_GAIN), vector_splat(1));
}

VECTOR_INLINE vfloat distance_gain(const struct group *group, vfloat distance,
                                   struct spatial_masks masks) {
    if (!masks.bounded) return attenuate(group, distance, masks.curved);
    vint limits = *(const vint *)(group->lanes->distance_limits + group->first);
    vint fades = limits == DISTANCE_LIMITS_FADE;
    vfloat open = attenuate_openly(group, distance, limits == DISTANCE_LIMITS_CLAMP);
    if (!vector_any(fades)) return open;
    return vector_select(fades, attenuate(group, distance, masks.curved), open);
}

VECTOR_INLINE vfloat bound(const struct group *group, vfloat gain, bool bounded) {
    const struct spatial_lanes *lanes = group->lanes;
    vfloat floor = vector_load(lanes->min_gain + group->first);
    if (!bounded) return vector_max(gain, floor);
    gain *= vector_load(lanes->source_gain + group->first);
    return vector_min(vector_max(gain, floor), vector_load(lanes->max_gain + group->first));
}

/* A source with no direction, or at the listener, is inside its cone. */
VECTOR_INLINE vfloat cone_gain(const struct group *group, struct triple offset) {
    struct spatial_lanes *lanes = group->lanes;
    struct triple direction = advance(group, &lanes->direction);
    vfloat lengths = vector_sqrt(dot(direction, direction)) * vector_sqrt(dot(offset, offset));
    vfloat angle = vector_acos(-dot(direction, offset) / vector_max(lengths, vector_splat(TINY)));
    vfloat inner = vector_load(lanes->cone_inner + group->first);
    vfloat span = vector_load(lanes->cone_outer + group->first) - inner;
    vfloat outside = vector_clamp((angle - inner) / vector_max(span, vector_splat(1e-6f)), 0, 1);
    vfloat gain = 1 + outside * (vector_load(lanes->cone_outer_gain + group->first) - 1);
    return vector_select(lengths > TINY, gain, vector_splat(1));
}

VECTOR_INLINE vfloat doppler(const struct group *group, const struct spatial_listener *listener,
                             struct triple offset, vfloat distance, unsigned derived) {
    struct triple velocity = advance(group, &group->lanes->velocity);
    if (listener->doppler == 0) return vector_splat(1);
    vfloat scale = listener->doppler * vector_load(group->lanes->doppler_scale + group->first) /
                   vector_max(distance, vector_splat(TINY));
    vfloat listener_speed = along(offset, listener->velocity);
    if (derived)
        listener_speed += vector_select(lanes_in(derived, group->first),
                                        along(offset, listener->derived_velocity), vector_splat(0));
    vfloat carried = vector_splat(0), source_speed = dot(offset, velocity);
    if (listener->still_air) {
        vec3 moving = listener->velocity;
        vec3 own = {vec3_dot(moving, listener->right), vec3_dot(moving, listener->up),
                    vec3_dot(moving, listener->back) * listener->relative_back};
        carried = vector_select(group->relative, along(offset, own), carried);
        source_speed += carried;
    }
    listener_speed = vector_select(group->relative, carried, listener_speed);
    vfloat above = 1 + scale * listener_speed, below = 1 + scale * source_speed;
    vfloat ratio = vector_select(below > 0, above / below, vector_splat(MAX_DOPPLER));
    ratio = vector_select(above > 0, ratio, vector_splat(0));
    return vector_clamp(ratio, 1 / MAX_DOPPLER, MAX_DOPPLER);
}

/* `up` and `back` are the parts of an offset whose length is `distance`. */
VECTOR_INLINE vfloat pitch_by_direction(const struct spatial_listener *listener, vfloat up,
                                        vfloat back, vfloat distance) {
    vfloat octaves =
        listener->rear_octaves * vector_max(back, vector_splat(0)) + listener->height_octaves * up;
    return vector_exp2(octaves / vector_max(distance, vector_splat(TINY)));
}

/* Moves a result toward its goal, and returns where it started from. */
VECTOR_INLINE vfloat follow_goal(const struct group *group, float *result, vfloat goal,
                                 float follow) {
    vfloat from = vector_select(group->fresh, goal, vector_load(result + group->first));
    if (follow < 1) {
        vfloat gap = from - goal;
        goal += vector_select(vector_abs(gap) > 1e-6f, gap * (1 - follow), vector_splat(0));
    }
    vector_store(result + group->first, goal);
    return from;
}

VECTOR_INLINE void move_gain(const struct group *group, struct spatial_gain *gain, vfloat goal,
                             float follow) {
    vector_store(gain->from + group->first, follow_goal(group, gain->to, goal, follow));
}

/* Then all three pairs of gains are zero already, and need no pan. */
VECTOR_INLINE bool stays_silent(const struct group *group, vfloat goal) {
    const struct spatial_gain *gain = &group->lanes->gain;
    vfloat sum =
        goal + vector_load(gain->from + group->first) + vector_load(gain->to + group->first);
    return !vector_any(sum != 0);
}

VECTOR_INLINE struct group begin_group(struct spatial_lanes *lanes, int first,
                                       struct spatial_masks masks, float frames) {
    struct group group = {.lanes = lanes,
                          .first = first,
                          .fresh = lanes_in(masks.fresh, first),
                          .relative = lanes_in(masks.relative, first)};
    vfloat remaining =
        vector_select(group.fresh, vector_splat(0), vector_load(lanes->remaining + first));
    remaining = vector_max(remaining, vector_splat(frames));
    group.share = frames / remaining;
    vector_store(lanes->remaining + first, remaining - frames);
    return group;
}

VECTOR_INLINE vfloat backward(const struct group *group, const struct spatial_listener *listener,
                              struct triple offset) {
    return vector_select(group->relative, offset.z * listener->relative_back,
                         along(offset, listener->back));
}

/* Multiplies an angle from straight ahead by 1.5, up to a right angle, since two speakers in front
 * make a narrow image. What lies behind stays where it is. */
VECTOR_INLINE void widen_front(vfloat *right, vfloat *ahead) {
    vfloat zero = vector_splat(0), front = vector_max(*ahead, zero), aside = vector_abs(*right);
    vfloat length = vector_sqrt(front * front + aside * aside);
    vfloat cosine = vector_min(front / vector_max(length, vector_splat(TINY)), vector_splat(1));
    vfloat half_cosine = vector_sqrt((1 + cosine) / 2);
    vfloat half_sine = aside / vector_max(2 * length * half_cosine, vector_splat(TINY));
    vfloat turned = front * half_cosine - aside * half_sine;
    aside = vector_select(turned > 0, aside * half_cosine + front * half_sine, length);
    *right = vector_select(*right < 0, -aside, aside);
    *ahead = vector_select(*ahead > 0, vector_max(turned, zero), *ahead);
}

VECTOR_INLINE void step_group(struct spatial_lanes *lanes, int first, struct spatial_masks masks,
                              const struct spatial_listener *listener) {
    struct group group = begin_group(lanes, first, masks, listener->frames);
    vint relative = group.relative;
    struct triple place = advance(&group, &lanes->position);
    struct triple centre = {vector_select(relative, place.x, place.x - listener->position.x),
                            vector_select(relative, place.y, place.y - listener->position.y),
                            vector_select(relative, place.z, place.z - listener->position.z)};
    struct triple offset = masks.boxed ? nearest_point(&group, centre) : centre;
    vfloat distance = vector_sqrt(dot(offset, offset));

    vfloat by_distance = distance_gain(&group, distance, masks);
    vfloat by_cone = masks.coned ? cone_gain(&group, centre) : vector_splat(1);
    vfloat gain = bound(&group, by_distance * by_cone * vector_load(lanes->occlusion_gain + first),
                        masks.bounded);
    vector_store(lanes->doppler + first,
                 doppler(&group, listener, offset, distance, masks.derived));

    if (!listener->detailed && stays_silent(&group, gain)) return;

    vfloat inner = vector_load(lanes->near_distance + first);
    inner = vector_select(inner > 0, inner, vector_load(lanes->min_distance + first));
    vfloat shrink = 1 / vector_max(distance, inner);
    vfloat pan = vector_select(relative, offset.x, along(offset, listener->right)) * shrink;
    vfloat centred, middle, side;
    if (listener->is_ambisonic) {
        vfloat right = pan, ahead = -backward(&group, listener, offset) * shrink;
        widen_front(&right, &ahead);
        ahead += 1 - distance * shrink; /* inside near_distance, it fades toward straight ahead */
        centred = gain, middle = 0.5f + AMBISONIC_FRONT * ahead, side = 0.5f * right;
    } else {
        vfloat angle = vector_clamp(pan, -1, 1) * (float)M_PI_4;
        centred = gain * (float)M_SQRT1_2;
        middle = vector_small_cos(angle), side = vector_small_sin(angle);
    }
    move_gain(&group, &lanes->gain, gain, listener->follow);
    move_gain(&group, &lanes->left, centred * (middle - side), listener->follow);
    move_gain(&group, &lanes->right, centred * (middle + side), listener->follow);
    if (!listener->detailed) return;

    vfloat up = vector_select(relative, offset.y, along(offset, listener->up));
    vfloat back = backward(&group, listener, offset);
    if (listener->rear_octaves != 0 || listener->height_octaves != 0)
        vector_store(lanes->doppler + first, vector_load(lanes->doppler + first) *
                                                 pitch_by_direction(listener, up, back, distance));
    follow_goal(&group, lanes->bearing[0], pan, listener->follow);
    follow_goal(&group, lanes->bearing[1], up * shrink, listener->follow);
    follow_goal(&group, lanes->bearing[2], back * shrink, listener->follow);
    vector_store(lanes->distance + first, distance);
    vector_store(lanes->distance_gain + first, by_distance);
    vector_store(lanes->cone_gain + first, by_cone);
}

static void step(struct spatial_lanes *lanes, struct spatial_masks masks,
                 const struct spatial_listener *listener) {
    for (int first = 0; first < SPATIAL_LANES; first += VECTOR_LANES)
        step_group(lanes, first, masks, listener);
}

SIMD_DEFINE(spatial_kernels) = {.step = step};
