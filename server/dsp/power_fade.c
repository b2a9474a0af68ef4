#include "dsp/power_fade.h"

enum { STRAIGHT_FRAMES = 32 }; /* the curve is drawn in lines of this length */

/* What is left of the way to the target's power goes as the square of a sine, so the rest of the
 * curve follows from where the ramp stands. */
double power_fade_peek(const struct ramp *ramp, uint32_t length, uint32_t frames) {
    if (!length || frames >= ramp->frames) return ramp_peek(ramp, frames);
    double angle = M_PI_2 / MAX(length, ramp->frames), goal = (double)ramp->target * ramp->target;
    double left = sin(angle * (ramp->frames - frames)) / sin(angle * ramp->frames);
    return sqrt(fmax(goal + (ramp->value * ramp->value - goal) * left * left, 0));
}

void power_fade_advance(struct ramp *ramp, uint32_t length, uint32_t frames) {
    ramp->value = power_fade_peek(ramp, length, frames);
    ramp->frames -= MIN(frames, ramp->frames);
}

void power_fade_apply(struct ramp *ramp, uint32_t length, const struct blend_kernels *blend,
                      float *signal, int frames) {
    for (int count; length && ramp->frames && frames; signal += count, frames -= count) {
        count = (int)MIN(ramp->frames, (uint32_t)MIN(frames, STRAIGHT_FRAMES));
        struct ramp line = {.value = ramp->value, .frames = count};
        power_fade_advance(ramp, length, count);
        line.target = (float)ramp->value;
        ramp_apply(&line, blend, signal, count);
    }
    ramp_apply(ramp, blend, signal, frames);
}
