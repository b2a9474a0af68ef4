/* A ramp that moves along the equal-power curve: a quarter of a sine from silence, and a quarter of
 * a cosine to it. Between any two gains, its power is that of a crossfade of the two.
 *
 * `length` is the frames that the whole fade takes. With 0, these are the ramp's own functions. */
#pragma once

#include "dsp/ramp.h"

double power_fade_peek(const struct ramp *ramp, uint32_t length, uint32_t frames);
void power_fade_advance(struct ramp *ramp, uint32_t length, uint32_t frames);
void power_fade_apply(struct ramp *ramp, uint32_t length, const struct blend_kernels *blend,
                      float *signal, int frames);
