#include "mix/voices/lanes.h"

#define RADIANS_A_HALF_DEGREE (PI_F / 360)
#define SMALLEST_DISTANCE 1e-12f

_Static_assert((int)VOICE_ATTENUATION_NONE == (int)ATTENUATION_NONE,
               "the spatial kernel numbers the curves as the schema does");

void lanes_configure(struct spatial_lanes *lanes, struct spatial_masks *masks, int lane,
                     const struct voice_properties *properties, property_mask changed) {
    if (changed & VOICE_MIN_DISTANCE)
        lanes->min_distance[lane] = MAX(properties->min_distance, SMALLEST_DISTANCE);
    if (changed & VOICE_MAX_DISTANCE) lanes->max_distance[lane] = properties->max_distance;
    if (changed & VOICE_ROLLOFF) lanes->rolloff[lane] = properties->rolloff;
    if (changed & VOICE_MIN_GAIN) lanes->min_gain[lane] = properties->min_gain;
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
    if (changed & (VOICE_SIZE | VOICE_CONE)) lanes_review_shape(lanes, masks, lane);
}

void lanes_review_shape(const struct spatial_lanes *lanes, struct spatial_masks *masks, int lane) {
    const float(*half)[SPATIAL_LANES] = lanes->half_size;
    lane_mark(&masks->boxed, lane, half[0][lane] + half[1][lane] + half[2][lane] > 0);
    lane_mark(&masks->coned, lane, lanes->cone_outer_gain[lane] < 1);
}
