/* The rear cue: a treble shelf that deepens as a source goes behind the listener. */
#pragma once

#include "base/numbers.h"
#include "base/vec3.h"

/* 0 in front and at the sides, and 1 from 45 degrees behind the ears. */
static inline float rear_cue_share(vec3 direction) {
    float behind = clampf(direction.z * 1.414f, 0, 1);
    return behind * behind * (3 - 2 * behind);
}

/* The shelf's gain at a frequency, for an amount of 0 to 1. */
float rear_cue_gain(float amount, float hertz, int rate);

/* What rear_cue_apply() needs to know of the rate. */
float rear_cue_pole(int rate);

/* Dulls by an amount that moves from `from` to `to`; at 1, by 10 dB at 4 kHz. `state` is the
 * filter's memory, and `frames` a multiple of 4. */
void rear_cue_apply(float *state, float pole, float from, float to, const float *input,
                    float *output, int frames);
