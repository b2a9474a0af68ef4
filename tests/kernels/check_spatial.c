#include <math.h>

#include "base/numbers.h"
#include "dsp/spatial.h"
#include "trial.h"

enum { STEPS = 4, BLOCK = 256, PACKS = 64 };

static void fill(struct trial *trial, float lanes[SPATIAL_LANES], float low, float high) {
    for (int lane = 0; lane < SPATIAL_LANES; lane++)
        lanes[lane] = random_between(&trial->random, low, high);
}

static void fill_axes(struct trial *trial, float axes[3][SPATIAL_LANES], float low, float high) {
    for (int axis = 0; axis < 3; axis++) fill(trial, axes[axis], low, high);
}

static void aim(struct trial *trial, struct spatial_lanes *lanes, float extent) {
    fill(trial, lanes->remaining, 0, 2 * BLOCK);
    fill_axes(trial, lanes->position.goal, -extent, extent);
    fill_axes(trial, lanes->velocity.goal, -30, 30);
    fill_axes(trial, lanes->direction.goal, -1, 1);
}

static struct spatial_lanes *any_lanes(struct trial *trial, enum attenuation last_model) {
    struct spatial_lanes *lanes = trial_memory(trial, sizeof *lanes);
    fill(trial, lanes->min_distance, 0.5f, 5);
    fill(trial, lanes->max_distance, 20, 60);
    fill(trial, lanes->rolloff, 1, 2);
    fill(trial, lanes->occlusion_gain, 0.1f, 1);
    fill(trial, lanes->source_gain, 0, 2);
    fill(trial, lanes->max_gain, 0.5f, 1.5f);
    fill(trial, lanes->doppler_scale, 0, 2);
    fill(trial, lanes->cone_inner, 0.2f, 1);
    fill(trial, lanes->cone_outer, 2, 3);
    fill(trial, lanes->cone_outer_gain, 0, 1);
    fill_axes(trial, lanes->half_size, 0, 1);
    for (int lane = 0; lane < SPATIAL_LANES; lane++) {
        lanes->attenuation[lane] = trial_int(trial, ATTENUATION_NATURAL, (int)last_model);
        lanes->distance_limits[lane] = trial_int(trial, DISTANCE_LIMITS_FADE, DISTANCE_LIMITS_NONE);
    }
    return lanes;
}

static struct spatial_listener any_listener(struct trial *trial) {
    float turn = random_between(&trial->random, 0, 2 * PI_F);
    return (struct spatial_listener){.position = vec3_from(trial_noise(trial, 3)),
                                     .velocity = vec3_from(trial_noise(trial, 3)),
                                     .right = {cosf(turn), 0, -sinf(turn)},
                                     .up = {0, 1, 0},
                                     .back = {sinf(turn), 0, cosf(turn)},
                                     .relative_back = 1,
                                     .doppler = 1 / 343.0f,
                                     .frames = BLOCK,
                                     .follow = 1};
}

static uint16_t any_mask(struct trial *trial) {
    return trial_int(trial, 0, 1) ? (uint16_t)random_bits(&trial->random) : 0;
}

/* Sources wander in and out of earshot, a pack at a time. */
static void check_step(struct trial *trial) {
    struct spatial_lanes *lanes = any_lanes(trial, trial_int(trial, 0, ATTENUATION_NONE));
    struct spatial_listener listener = any_listener(trial);
    listener.detailed = trial_int(trial, 0, 1);
    if (listener.detailed && trial_int(trial, 0, 1))
        listener.rear_octaves = -0.5f, listener.height_octaves = 0.25f;
    listener.follow = trial_int(trial, 0, 1) ? 1 : 0.5f;
    struct spatial_masks masks = {.fresh = UINT16_MAX, .curved = UINT16_MAX};
    masks.relative = any_mask(trial), masks.coned = any_mask(trial), masks.boxed = any_mask(trial);
    masks.bounded = any_mask(trial);
    listener.is_ambisonic = trial_int(trial, 0, 1), listener.still_air = trial_int(trial, 0, 1);
    for (int step = 0; step < STEPS; step++, masks.fresh = 0) {
        aim(trial, lanes, trial_int(trial, 0, 1) ? 20 : 500);
        SIMD_SELECT(spatial_kernels, trial->simd)->step(lanes, masks, &listener);
        for (int lane = 0; lane < SPATIAL_LANES; lane++) {
            float both = hypotf(lanes->left.to[lane], lanes->right.to[lane]);
            trial_expect(trial,
                         listener.follow < 1 || listener.is_ambisonic ||
                             fabsf(both - lanes->gain.to[lane]) < 1e-5f,
                         "constant power");
        }
        const float *results[] = {lanes->gain.from,
                                  lanes->gain.to,
                                  lanes->left.from,
                                  lanes->left.to,
                                  lanes->right.from,
                                  lanes->right.to,
                                  lanes->doppler,
                                  lanes->bearing[0],
                                  lanes->bearing[1],
                                  lanes->bearing[2],
                                  NULL};
        for (const float **result = results; *result; result++)
            trial_result(trial, *result, SPATIAL_LANES);
    }
}

static void time_step(struct trial *trial) {
    struct spatial_lanes *lanes = any_lanes(trial, ATTENUATION_NATURAL);
    struct spatial_listener listener = any_listener(trial);
    aim(trial, lanes, 20);
    while (trial_lap(trial, PACKS * SPATIAL_LANES * BLOCK))
        for (int i = 0; i < PACKS; i++)
            SIMD_SELECT(spatial_kernels, trial->simd)
                ->step(lanes, (struct spatial_masks){0}, &listener);
}

const struct kernel_check spatial_checks[] = {
    {"spatial step", check_step, 5e-5f, time_step},
    {0},
};
