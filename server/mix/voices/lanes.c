#include "mix/voices/lanes.h"

#define RADIANS_A_HALF_DEGREE (PI_F / 360)

_Static_assert((int)VOICE_ATTENUATION_NONE == (int)ATTENUATION_NONE &&
                   (int)VOICE_DISTANCE_LIMITS_NONE == (int)DISTANCE_LIMITS_NONE,
               "the spatial kernel numbers the curves as the schema does");

void lanes_configure(struct spatial_lanes *lanes, struct spatial_masks *masks, int lane,
                     const struct voice_properties *properties, property_mask changed) {
    if (changed & VOICE_MIN_DISTANCE)
        lanes->min_distance[lane] = MAX(properties->min_distance, SPATIAL_LEAST_DISTANCE);
    if (changed & VOICE_NEAR_DISTANCE)
        lanes->near_distance[lane] = properties->near_distance < 0
                                         ? 0
                                         : MAX(properties->near_distance, SPATIAL_LEAST_DISTANCE);
    if (changed & VOICE_MAX_DISTANCE) lanes->max_distance[lane] = properties->max_distance;
    if (changed & VOICE_ROLLOFF) lanes->rolloff[lane] = properties->rolloff;
    if (changed & VOICE_MIN_GAIN) lanes->min_gain[lane] = properties->min_gain;
    if (changed & VOICE_MAX_GAIN) lanes->max_gain[lane] = properties->max_gain;
    if (changed & VOICE_SOURCE_GAIN) lanes->source_gain[lane] = properties->source_gain;
    if (changed & VOICE_DISTANCE_LIMITS) lanes->distance_limits[lane] = properties->distance_limits;
    if (changed & VOICE_DOPPLER) lanes->doppler_scale[lane] = properties->doppler;
    if (changed & VOICE_RELATIVE) lane_mark(&masks->relative, lane, properties->relative);
    if (changed & VOICE_ATTENUATION) {
        lanes->attenuation[lane] = properties->attenuation;
        lane_mark(&masks->curved, lane, properties->attenuation != VOICE_ATTENUATION_NATURAL);
    }
    if (changed & VOICE_SIZE)
        spatial_put(lanes->half_size, lane, vec3_scale(properties->size, 0.5f));
    if (changed & VOICE_CONE) {
        const struct cone_settings *cone = &properties->cone;
        lanes->cone_inner[lane] = cone->inner * RADIANS_A_HALF_DEGREE;
        lanes->cone_outer[lane] = cone->outer * RADIANS_A_HALF_DEGREE;
        lanes->cone_outer_gain[lane] = cone->inner < 360 ? cone->outer_gain : 1;
    }
    if (changed & LANES_REVIEWED) lanes_review(lanes, masks, lane);
}

void lanes_review(const struct spatial_lanes *lanes, struct spatial_masks *masks, int lane) {
    const float(*half)[SPATIAL_LANES] = lanes->half_size;
    lane_mark(&masks->boxed, lane, half[0][lane] + half[1][lane] + half[2][lane] > 0);
    lane_mark(&masks->coned, lane, lanes->cone_outer_gain[lane] < 1);
    lane_mark(&masks->bounded, lane,
              lanes->source_gain[lane] != 1 || lanes->max_gain[lane] != 1 ||
                  lanes->distance_limits[lane] != DISTANCE_LIMITS_FADE);
}

/* The widest angle that a box covers along any of its axes, through its nearest point. */
static float angle_covered(const float centre[3], const float half[3]) {
    float gaps[3], widest = 0;
    for (int axis = 0; axis < 3; axis++) gaps[axis] = MAX(fabsf(centre[axis]) - half[axis], 0);
    for (int axis = 0; axis < 3; axis++) {
        if (half[axis] == 0) continue;
        float away = hypotf(gaps[(axis + 1) % 3], gaps[(axis + 2) % 3]);
        float along = (centre[axis] - half[axis]) * (centre[axis] + half[axis]);
        widest = MAX(widest, atan2f(2 * half[axis] * away, away * away + along));
    }
    return widest;
}

float lanes_spread(const struct spatial_lanes *lanes, struct spatial_masks masks, int lane,
                   vec3 listener, float spread, bool size_spreads) {
    if (!size_spreads) return spread;
    float centre[3], half[3];
    vec3_store(centre, masks.relative >> lane & 1 ? (vec3){0} : listener);
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = lanes->position.now[axis][lane] - centre[axis];
        half[axis] = lanes->half_size[axis][lane];
    }
    return lerpf(spread, 1, MIN(angle_covered(centre, half) / PI_F, 1));
}
