/* Soft clipping, y = x sqrt(1 + k^2) / sqrt(1 + (kx)^2), at four times the rate so that its
 * harmonics do not alias. A hardness k of 0 is a straight line, and full scale stays full scale.
 *
 * Only what the curve adds goes through the filters. The signal itself is merely delayed. */
#pragma once

#include "dsp/ramp.h"
#include "dsp/simd.h"

enum {
    SOFT_CLIP_PHASES = 4,
    SOFT_CLIP_HISTORY = 48, /* the longest filter, in frames */
    SOFT_CLIP_MAX_FRAMES = 256,
};

/* Linear-phase filters, up to the high rate and down again. Each delays by half its taps. */
struct soft_clip_filters {
    int up_taps, down_taps;
    float up[SOFT_CLIP_HISTORY][SOFT_CLIP_PHASES], down[SOFT_CLIP_HISTORY][SOFT_CLIP_PHASES];
};

/* Zeros are a silent past. */
struct soft_clip_state {
    float input[SOFT_CLIP_HISTORY], added[SOFT_CLIP_PHASES][SOFT_CLIP_HISTORY];
};

/* The delay is 40 frames, or less at rates where that would reach 1 ms. */
void soft_clip_filters_init(struct soft_clip_filters *filters, int rate);

struct soft_clip_kernels {
    /* In place. `frames` is a multiple of 16. */
    void (*run)(const struct soft_clip_filters *filters, struct soft_clip_state *state,
                struct gain_span hardness, struct gain_span wet, float *signal, int frames);
};

SIMD_DECLARE(soft_clip_kernels);
