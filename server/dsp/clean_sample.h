/* What every sample from outside passes through before the mixer may see it. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "base/numbers.h"

/* 120 dB over full scale: no sum of such samples can overflow. */
#define LOUDEST_SAMPLE 1e6f

/* Infinities, NaN and denormals become silence. Ordinary values keep every bit. */
static inline float clean_sample(float sample) {
    if (!isnormal(sample)) return sample == 0 ? sample : 0;
    return clampf(sample, -LOUDEST_SAMPLE, LOUDEST_SAMPLE);
}

/* The same for each, in place. Runs are first checked with no branch, so that it vectorises. */
static inline void clean_samples(float *samples, int64_t count) {
    enum { RUN = 64 };
    for (; count > 0; count -= RUN, samples += RUN) {
        int dirty = count < RUN;
        if (!dirty) {
            for (int i = 0; i < RUN; i++) {
                float size = fabsf(samples[i]);
                dirty |= !((size <= LOUDEST_SAMPLE) & ((size >= FLT_MIN) | (size == 0)));
            }
        }
        for (int i = 0; dirty && i < MIN(count, RUN); i++) samples[i] = clean_sample(samples[i]);
    }
}
