/* A delay with feedback whose length moves, as in a chorus or a flanger. It is read between frames
 * by a cubic curve. */
#pragma once

#include "dsp/ramp.h"
#include "dsp/simd.h"

enum {
    SWEPT_DELAY_STEP = 32,  /* the frames over which the delay moves in a straight line */
    SWEPT_DELAY_GUARD = 32, /* the line's first floats are repeated after its end */
    SWEPT_DELAY_SHORTEST = 2,
};

struct swept_delay {
    float *line;  /* length + SWEPT_DELAY_GUARD */
    int length;   /* a power of two, and SWEPT_DELAY_GUARD more than any delay */
    int position; /* where the next frame goes */
};

struct swept_delay_kernels {
    /* Mixes a signal with its delayed self, in place. Over step i, the delay goes from delays[i]
     * frames to delays[i + 1]. `frames` is whole steps. Returns the peak that went into the line.
     */
    float (*run)(struct swept_delay *delay, const float *delays, struct gain_span feedback,
                 struct gain_span wet, float *signal, int frames);
};

SIMD_DECLARE(swept_delay_kernels);
