/* Measuring and changing the level of signals, a step of 16 frames at a time. `frames` is always a
 * multiple of that. */
#pragma once

#include "dsp/simd.h"

enum { DYNAMICS_STEP = 16 };

/* 240 dB over full scale: no effect can overflow on a signal within this. */
#define DYNAMICS_BOUND 1e12f

struct dynamics_kernels {
    /* The largest magnitude in each step, of all `count` signals together. */
    void (*measure)(float *const *signals, int count, int frames, float *peaks);

    /* Over step i, the gain goes from gains[i] to gains[i + 1]. */
    void (*apply)(float *signal, int frames, const float *gains);

    /* Brings each sample within DYNAMICS_BOUND, finite or not, and returns the peak. */
    float (*bound)(float *signal, int frames);
};

SIMD_DECLARE(dynamics_kernels);
