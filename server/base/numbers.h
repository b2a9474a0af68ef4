/* Small arithmetic that every layer needs. */
#pragma once

#include <math.h>
#include <stddef.h>

#include "platform/minmax.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PI_F 3.14159265358979f

/* NaN becomes `low`. */
static inline float clampf(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline float lerpf(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float gain_from_db(float db) {
    return powf(10, db / 20);
}

/* Silence is -120 dB. */
static inline float db_from_gain(float gain) {
    return gain > 1e-6f ? 20 * log10f(gain) : -120;
}
