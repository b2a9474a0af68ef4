/* A second-order shelving filter that costs nothing at a gain of 1. A zeroed one is at rest. */
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "dsp/eq_band.h"

struct shelf_filter {
    struct eq_tuning applied; /* at the end of the last run */
    bool is_on;
    struct eq_state states[LAYOUT_MAX_CHANNELS];
};

struct shelf_goal {
    enum eq_shape shape;
    float frequency, gain; /* the corner has the root of that gain */
    int rate;
    const struct eq_kernels *kernels;
};

/* Filters the signals in place, gliding to the goal over the run. With `fresh` they start here, so
 * it starts at the goal. `frames` is a multiple of SIMD_MAX_LANES. */
void shelf_filter_run(struct shelf_filter *filter, struct shelf_goal goal, float *const *signals,
                      int count, int frames, bool fresh);
