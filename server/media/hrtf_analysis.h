/* Reduces measured head-related impulse responses to each ear's magnitude spectrum and the
 * interaural time difference. */
#pragma once

#include <stdbool.h>

#include "base/vec3.h"
#include "dsp/ears.h"

struct measurement {
    vec3 direction; /* of length 1, as in dsp/speakers.h */
    float lead;     /* seconds by which the right ear is first, beyond what the responses show */
    const float *responses[EARS];
};

struct measurements {
    const struct measurement *items;
    int count, length;
    float rate;
};

/* Fills `magnitudes[count][EARS][bins]`, for bins from 0 Hz that are `bin_hertz` apart. Above what
 * was measured they stay level. False when out of memory. */
bool hrtf_analyse_magnitudes(const struct measurements *set, int bins, float bin_hertz,
                             float *magnitudes);

/* The seconds by which `right` is ahead of `left`, measured by phase from 500 Hz to 2 kHz, the band
 * in which hearing relies on this difference. */
float hrtf_analyse_lead(const float *left, const float *right, int length, float rate);
