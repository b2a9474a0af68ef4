/* The filters of the "high" resampler. All are symmetric, so each tap serves a pair of frames:
 * pair k lies k + 1/2 frames either side of the position being worked out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "dsp/resample.h"

enum { RESAMPLE_BANDS = 14, HALVING_PAIRS = 8, MAX_HALVINGS = 3 };
enum { BAND_MIN_PAIRS = 7, BAND_MAX_PAIRS = 18 }; /* the taps past a band's `pairs` are zero */

/* The low-pass for one range of steps. It also undoes the cubic's droop. */
struct resample_band {
    uint64_t top_step;
    int pairs;
    bool doubles; /* gives two frames for each, a quarter of a frame either side of the position */
    float sum_taps[BAND_MAX_PAIRS], difference_taps[BAND_MAX_PAIRS];
};

extern const struct resample_band resample_bands[RESAMPLE_BANDS];
extern const struct resample_band resample_wide_band; /* the first band, under RESAMPLE_WIDE */
extern const float resample_halving_taps[HALVING_PAIRS];
extern const float resample_cubic_shape[4];

/* How one step is resampled. With no band, it is by the plain cubic alone. */
struct resample_plan {
    const struct resample_band *band;
    int halvings;
    int reach; /* in frames of the source, either way */
};

static inline struct resample_plan resample_plan_for(uint64_t step, enum resample_quality quality) {
    uint64_t top_step = resample_bands[RESAMPLE_BANDS - 1].top_step;
    struct resample_plan plan = {.reach = 2};
    if (quality == RESAMPLE_FAST || step > top_step << MAX_HALVINGS) return plan;
    for (; step > top_step; step /= 2) plan.halvings++;
    for (plan.band = resample_bands; step > plan.band->top_step;) plan.band++;
    if (quality == RESAMPLE_WIDE && plan.band == resample_bands) plan.band = &resample_wide_band;
    plan.reach = plan.band->pairs + 2;
    for (int i = 0; i < plan.halvings; i++) plan.reach = 2 * plan.reach + HALVING_PAIRS;
    return plan;
}
