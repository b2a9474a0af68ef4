/* A one-pole low-pass, which dulls each round of a repeating echo. */
#pragma once

#include "base/numbers.h"

/* The pole that gives `gain` at a frequency. For a gain of 1 it is 0, which changes nothing. */
static inline float one_pole_for(float gain, float hertz, int rate) {
    if (gain >= 0.9999f) return 0;
    double power = (double)MAX(gain, 0.01f) * MAX(gain, 0.01f);
    double middle = (1 - power * cos(2 * M_PI * fmin(hertz / (double)rate, 0.5))) / (1 - power);
    return (float)(middle - sqrt(middle * middle - 1));
}

static inline float one_pole_step(float *state, float pole, float input) {
    return *state = input + pole * (*state - input);
}
