/* Motion, distance, cone, stereo pan and Doppler, for sixteen sources at once.
 *
 * Each quantity is an array with one lane a source. A step glides every pose toward its goal, then
 * works out how the listener hears it. Gains come as a pair: where the last step left them, and
 * where this one does. */
#pragma once

#include <stdalign.h>
#include <stdint.h>

#include "base/vec3.h"
#include "dsp/simd.h"

enum { SPATIAL_LANES = 16 };

/* A coordinate or speed is clamped to this, so that its square stays finite. */
#define SPATIAL_MAX_COORDINATE 1e15f

enum attenuation {
    ATTENUATION_NATURAL,
    ATTENUATION_LINEAR,
    ATTENUATION_INVERSE,
    ATTENUATION_EXPONENTIAL,
    ATTENUATION_NONE,
};

enum distance_limits { DISTANCE_LIMITS_FADE, DISTANCE_LIMITS_CLAMP, DISTANCE_LIMITS_NONE };

/* A smaller min_distance stands for 0. */
#define SPATIAL_LEAST_DISTANCE 1e-12f

struct spatial_glide {
    float goal[3][SPATIAL_LANES], now[3][SPATIAL_LANES];
};

struct spatial_gain {
    float from[SPATIAL_LANES], to[SPATIAL_LANES];
};

struct spatial_lanes {
    alignas(SIMD_ALIGNMENT) float remaining[SPATIAL_LANES]; /* frames until the goals are reached */
    struct spatial_glide position, velocity;
    float min_distance[SPATIAL_LANES], max_distance[SPATIAL_LANES], rolloff[SPATIAL_LANES];
    float near_distance[SPATIAL_LANES]; /* with 0, it is min_distance */
    int32_t attenuation[SPATIAL_LANES];
    float min_gain[SPATIAL_LANES], occlusion_gain[SPATIAL_LANES], doppler_scale[SPATIAL_LANES];

    /* Results. `left` and `right` include `gain`. */
    struct spatial_gain gain, left, right;
    float doppler[SPATIAL_LANES]; /* a factor on pitch, which includes the shift by direction */

    /* Read only if some lane is `bounded`. */
    float source_gain[SPATIAL_LANES], max_gain[SPATIAL_LANES];
    int32_t distance_limits[SPATIAL_LANES];

    /* Results of a detailed step. */
    float bearing[3][SPATIAL_LANES]; /* +X right, +Y up, -Z ahead; shrinks inside near_distance */
    float distance[SPATIAL_LANES], distance_gain[SPATIAL_LANES], cone_gain[SPATIAL_LANES];

    /* Read only if some lane has a cone, or is a box. Angles are radians from the direction. */
    struct spatial_glide direction;
    float cone_inner[SPATIAL_LANES], cone_outer[SPATIAL_LANES], cone_outer_gain[SPATIAL_LANES];
    float half_size[3][SPATIAL_LANES];
};

/* One bit a lane. Work that no lane needs is skipped. */
struct spatial_masks {
    uint16_t fresh;    /* has not been heard: it starts at its goal, with no glide of any gain */
    uint16_t relative; /* its pose is in the listener's frame */
    uint16_t curved;   /* its attenuation is not the natural one */
    uint16_t coned, boxed;
    uint16_t bounded; /* its source_gain, max_gain or distance_limits is not the default */
    uint16_t derived; /* the listener's derived velocity counts for it */
};

struct spatial_listener {
    vec3 position, velocity, right, up, back;
    vec3 derived_velocity; /* adds to `velocity` */
    float relative_back;   /* the Z of "behind" for relative sources: 1, or -1 if left-handed */
    float doppler;         /* the scene's factor, times metres a unit, over the speed of sound */
    float rear_octaves, height_octaves; /* the shift in pitch from straight behind, and above */
    float frames;                       /* the step's length */
    float follow; /* the share of a change of gain or bearing that one step may take, up to 1 */
    bool detailed;
    bool is_ambisonic; /* the pan law */
    bool still_air;    /* relative sources move through the air with the listener */
};

struct spatial_kernels {
    void (*step)(struct spatial_lanes *lanes, struct spatial_masks masks,
                 const struct spatial_listener *listener);
};

SIMD_DECLARE(spatial_kernels);

static inline void spatial_put(float lanes[3][SPATIAL_LANES], int lane, vec3 value) {
    lanes[0][lane] = value.x, lanes[1][lane] = value.y, lanes[2][lane] = value.z;
}

static inline vec3 spatial_bearing(const struct spatial_lanes *lanes, int lane) {
    return (vec3){lanes->bearing[0][lane], lanes->bearing[1][lane], lanes->bearing[2][lane]};
}
