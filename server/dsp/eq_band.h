/* One band of an equaliser, with the responses of the Audio EQ Cookbook.
 *
 * It is a trapezoidal state-variable filter whose three outputs are mixed. Unlike a biquad, that
 * stays accurate in the bass and stable while it is retuned, and any shape can glide into any
 * other. */
#pragma once

#include "dsp/simd.h"

enum eq_shape {
    EQ_PEAK,
    EQ_LOW_SHELF,
    EQ_HIGH_SHELF,
    EQ_LOWPASS,
    EQ_HIGHPASS,
    EQ_BANDPASS,
    EQ_NOTCH,
};

struct eq_tuning {
    float warp;            /* tan(pi x frequency / rate) */
    float damping;         /* 1 / Q */
    float low, band, high; /* the gains of the three outputs, which add up to the input */
};

struct eq_state {
    float band, low;
};

/* What a steady filter does to one vector of frames, so that no frame waits for the one before. */
struct eq_matrix {
    float impulse[2 * SIMD_MAX_LANES]; /* its response, after SIMD_MAX_LANES zeros */
    float from_band[SIMD_MAX_LANES], from_low[SIMD_MAX_LANES]; /* of the state, in each frame */
    float to_band[SIMD_MAX_LANES], to_low[SIMD_MAX_LANES];     /* of each frame, in the state */
    struct eq_state band_adds, low_adds; /* what each part of the state adds to the state */
};

/* A frequency at or past Nyquist counts as just under it. */
struct eq_tuning eq_tune(enum eq_shape shape, float frequency, float gain_db, float q, float rate);

static inline bool eq_tunings_are_equal(const struct eq_tuning *a, const struct eq_tuning *b) {
    return a->warp == b->warp && a->damping == b->damping && a->low == b->low &&
           a->band == b->band && a->high == b->high;
}

/* Moves evenly in octaves and decibels, as `share` goes from 0 to 1. */
struct eq_tuning eq_blend(const struct eq_tuning *from, const struct eq_tuning *to, float share);

/* `lanes` is that of the kernels that will use it. */
void eq_matrix_init(struct eq_matrix *matrix, const struct eq_tuning *tuning, int lanes);

/* Filters `count` signals in place, each with its own state, while the tuning moves. */
void eq_glide(const struct eq_tuning *from, const struct eq_tuning *to, struct eq_state *states,
              float *const *signals, int count, int frames);

struct eq_kernels {
    int lanes;

    /* Filters one signal in place. `frames` is a multiple of SIMD_MAX_LANES. */
    void (*run)(const struct eq_matrix *matrix, struct eq_state *state, float *signal, int frames);
};

SIMD_DECLARE(eq_kernels);
