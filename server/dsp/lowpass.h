/* A second-order Butterworth low-pass, run for many signals at once, one in each lane.
 *
 * It is a state-variable filter, which has a biquad's response but stays quiet at low cutoffs and
 * while the cutoff moves. */
#pragma once

#include "dsp/simd.h"

/* run() is fastest on multiples of this many signals. */
enum { LOWPASS_BATCH = 16 };

/* A cutoff is held as its warp, tan(pi x cutoff / rate). This one is as good as no filter: glide
 * from it to bring a filter in, and to it before leaving one out. */
#define LOWPASS_OPEN 30.0f

struct lowpass {
    float warp;   /* now */
    float target; /* the next run() glides to this warp, evenly in octaves */
    float band, low;
};

/* A cutoff of 0, or near Nyquist or above, gives LOWPASS_OPEN. */
float lowpass_warp(float cutoff, float rate);

/* A filter that has long been fed `level`: 0 for a new voice, else the signal's next sample. */
static inline struct lowpass lowpass_settled(float warp, float level) {
    return (struct lowpass){.warp = warp, .target = warp, .low = level};
}

struct lowpass_kernels {
    /* Filters `count` different signals in place, each by its own filter. Any count, address and
     * number of frames will do. */
    void (*run)(struct lowpass *const *filters, float *const *signals, int count, int frames);

    /* The same, but it gives the filter's other output: the high-pass at that cutoff. */
    void (*run_highpass)(struct lowpass *const *filters, float *const *signals, int count,
                         int frames);
};

SIMD_DECLARE(lowpass_kernels);
