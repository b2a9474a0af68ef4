/* A value that moves to its target in a straight line, exact to the frame. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/numbers.h"
#include "dsp/blend.h"

struct ramp {
    double value; /* a float would stall on a fade of many minutes */
    float target;
    uint32_t frames; /* left to go */
};

static inline struct ramp ramp_at(float value) {
    return (struct ramp){.value = value, .target = value};
}

static inline void ramp_start(struct ramp *ramp, float target, uint32_t frames) {
    if (!frames || ramp->value == target)
        *ramp = ramp_at(target);
    else
        ramp->target = target, ramp->frames = frames;
}

/* The same, but a ramp that is already bound there keeps its pace. */
static inline void ramp_aim(struct ramp *ramp, float target, uint32_t frames) {
    if (ramp->target != target || !frames) ramp_start(ramp, target, frames);
}

static inline void ramp_halt_if_rising(struct ramp *ramp) {
    if (ramp->target > ramp->value) *ramp = ramp_at((float)ramp->value);
}

/* What it will be after so many frames. */
static inline double ramp_peek(const struct ramp *ramp, uint32_t frames) {
    if (frames >= ramp->frames) return ramp->target;
    return ramp->value + (ramp->target - ramp->value) * frames / ramp->frames;
}

static inline float ramp_advance(struct ramp *ramp, uint32_t frames) {
    ramp->value = ramp_peek(ramp, frames);
    ramp->frames -= MIN(frames, ramp->frames);
    return (float)ramp->value;
}

/* The most that it is, now or later. */
static inline float ramp_ceiling(const struct ramp *ramp) {
    return MAX((float)ramp->value, ramp->target);
}

/* Multiplies a signal by the ramp's next frames, and advances it. */
void ramp_apply(struct ramp *ramp, const struct blend_kernels *blend, float *signal, int frames);

/* A gain at the start of a slice and at its end. */
struct gain_span {
    float from, to;
};

static inline struct gain_span ramp_span(struct ramp *ramp, uint32_t frames) {
    float from = (float)ramp->value;
    return (struct gain_span){from, ramp_advance(ramp, frames)};
}

/* An envelope is a gain for each frame of a slice, whose length is a multiple of 32. */
void envelope_fill(float *envelope, int frames);
void envelope_apply(const float *restrict envelope, float *restrict signal, int frames);

/* A gain that goes from `from` at the first frame to `to` just after the last. */
static inline struct blend_target blend_line(float *out, float from, float to, int frames) {
    return (struct blend_target){.out = out, .gain = from, .slope = (to - from) / (float)frames};
}
