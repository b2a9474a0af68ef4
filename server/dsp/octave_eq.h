/* An equaliser that meets a gain in each of eight octaves, for what walls and air do to a path.
 *
 * It is a chain of seven second-order shelves, one between each two octaves, so it can follow
 * the steep slope of several walls. The top one is run twice, for the steeper slope of far air.
 * They are state-variable filters, whose gains can glide with no click. */
#pragma once

#include <stdbool.h>

#include "dsp/bands.h"
#include "dsp/simd.h"

enum { OCTAVE_EQ_SHELVES = OCTAVES - 1, OCTAVE_EQ_STAGES = OCTAVE_EQ_SHELVES + 1 };

/* Base-2 logarithms: of the fourth root of each shelf's treble gain, then of a plain gain. All zero
 * is flat, and any blend of two EQs is one too. */
struct octave_eq {
    float values[OCTAVE_EQ_STAGES];
};

/* What depends on the rate alone. */
struct octave_eq_bank {
    int octaves;                      /* below the Nyquist frequency */
    float corners[OCTAVE_EQ_SHELVES]; /* warped */
    float ratios[OCTAVE_EQ_SHELVES]
                [OCTAVES]; /* of each octave to each corner, to the fourth power */
};

struct octave_eq_mix {
    float a1[OCTAVE_EQ_STAGES], a2[OCTAVE_EQ_STAGES],
        a3[OCTAVE_EQ_STAGES]; /* the filters' coefficients */
    /* Each stage's output is input * [0] + first state * [1] + second state * [2]. */
    float weights[3][OCTAVE_EQ_STAGES];
};

struct octave_eq_state {
    float first[OCTAVE_EQ_STAGES], second[OCTAVE_EQ_STAGES];
};

void octave_eq_bank_init(struct octave_eq_bank *bank, int rate);

/* Fits the EQ whose loudest octave is at 0 dB. Returns the gain that makes up the rest. */
float octave_eq_fit(const struct octave_eq_bank *bank, const float energy[OCTAVES],
                    struct octave_eq *eq);

bool octave_eq_is_flat(const struct octave_eq *eq);
struct octave_eq_mix octave_eq_mix(const struct octave_eq_bank *bank, const struct octave_eq *eq);

struct octave_eq_kernels {
    /* In place, gliding from one mix to the other. `frames` is even. */
    void (*run)(struct octave_eq_state *state, const struct octave_eq_mix *from,
                const struct octave_eq_mix *to, float *samples, int frames);
};

SIMD_DECLARE(octave_eq_kernels);
