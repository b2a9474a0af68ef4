/* Writing a voice's properties into its lane of the spatial kernel's arrays (dsp/spatial.h). */
#pragma once

#include "base/numbers.h"
#include "mix/properties.h"

/* Visits the number of each bit that is set in `mask` when the loop starts. */
#define LANES_EACH(lane, mask)                                                                     \
    for (unsigned lane##_left = (mask), (lane);                                                    \
         lane##_left && ((lane) = __builtin_ctz(lane##_left), true);                               \
         lane##_left &= lane##_left - 1)

static inline void lane_mark(uint16_t *mask, int lane, bool on) {
    *mask = (uint16_t)((*mask & ~(1u << lane)) | (unsigned)on << lane);
}

/* Those properties that the spatial kernel reads, but for the pose and occlusion. */
void lanes_configure(struct spatial_lanes *lanes, struct spatial_masks *masks, int lane,
                     const struct voice_properties *properties, property_mask changed);

/* Marks whether the lane, as it stands, is a box, has a cone and is bounded. Call it when one of
 * these has moved. */
#define LANES_REVIEWED                                                                             \
    (VOICE_SIZE | VOICE_CONE | VOICE_SOURCE_GAIN | VOICE_MAX_GAIN | VOICE_DISTANCE_LIMITS)
void lanes_review(const struct spatial_lanes *lanes, struct spatial_masks *masks, int lane);

/* Sets the parts of the pose that `flags` name, to be reached in `frames`. */
static inline void lanes_aim(struct spatial_lanes *lanes, int lane, const struct pose *pose,
                             uint32_t flags, float frames) {
    if (flags & POSE_POSITION) spatial_put(lanes->position.goal, lane, pose->position);
    if (flags & POSE_VELOCITY) spatial_put(lanes->velocity.goal, lane, pose->velocity);
    if (flags & POSE_DIRECTION) spatial_put(lanes->direction.goal, lane, pose->direction);
    lanes->remaining[lane] = frames;
    if (!(flags & POSE_JUMP)) return;
    /* At once, so that a move that follows in the same block starts from the new place. */
    lanes->remaining[lane] = 0;
    if (flags & POSE_POSITION) spatial_put(lanes->position.now, lane, pose->position);
}

static inline float occlusion_gain(float occlusion) {
    return occlusion > 0 ? gain_from_db(-20 * occlusion) : 1;
}

/* What `source_gain`, `min_gain` and `max_gain` make of a gain. */
static inline float gain_within_bounds(float gain, float source, float least, float most) {
    return MIN(MAX(gain * source, least), most);
}

/* `source_gain`, less what `max_gain` takes from a voice whose other gains come to `gain`. */
static inline float lanes_source_gain(const struct spatial_lanes *lanes, int lane, float gain) {
    float source = lanes->source_gain[lane], most = lanes->max_gain[lane];
    return source * gain > most ? most / gain : source;
}

/* A voice's `spread`, with what its size adds for a listener at this place. */
float lanes_spread(const struct spatial_lanes *lanes, struct spatial_masks masks, int lane,
                   vec3 listener, float spread, bool size_spreads);
