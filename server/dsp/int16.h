/* 16-bit samples, whose full scale is 32,768. They lie in messages, so need not be aligned. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline float int16_read(const void *samples, size_t index) {
    int16_t sample;
    memcpy(&sample, (const char *)samples + index * sizeof sample, sizeof sample);
    return (float)sample / 32768;
}

/* Rounds and clips a finite value. It adds no dither, so what int16_read() gave comes back as it
 * was. */
static inline void int16_write(void *samples, size_t index, float value) {
    float scaled = value * 32768;
    int16_t sample = (int16_t)(scaled >= INT16_MAX  ? INT16_MAX
                               : scaled > INT16_MIN ? lrintf(scaled)
                                                    : INT16_MIN);
    memcpy((char *)samples + index * sizeof sample, &sample, sizeof sample);
}
