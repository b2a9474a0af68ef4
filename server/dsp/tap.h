/* Reading a signal at a delay that glides, by four-point Lagrange interpolation, and mixing what
 * several taps read into rows. */
#pragma once

#include "dsp/simd.h"

enum {
    TAP_GROUP = 16, /* `frames` is a multiple of this */
    TAP_REACH = 4,  /* it reads up to so many samples further back than the delay */
    TAP_BATCH = 4,  /* the most taps that are mixed in one pass */
    TAP_ROWS = 16,
};

/* The frames of delay per frame up to which reading is vectorised. */
#define TAP_FAST_SLOPE (1.0f / TAP_GROUP)

/* A tap's signal, and its gain in each row at frame i: gains[row] + slopes[row] * i. */
struct tap_signal {
    const float *samples;
    float gains[TAP_ROWS], slopes[TAP_ROWS];
};

struct tap_kernels {
    /* out[i] = signal[i - (delay + slope * i)]. The delay is never negative, and nothing after
     * signal[i] is read for frame i. */
    void (*read)(const float *signal, float delay, float slope, float *out, int frames);

    /* Adds 1 to TAP_BATCH taps to TAP_ROWS rows, which begin `stride` floats apart. */
    void (*mix)(const struct tap_signal *taps, int count, float *rows, int stride, int frames);
};

SIMD_DECLARE(tap_kernels);
