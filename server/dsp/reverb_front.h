/* All of a reverb but its tail (dsp/reverb.h): the tone of its input, its early reflections and its
 * flutter echo, and the delay, gain and wobble of what goes on to the tail.
 *
 * With each of these at its default, the input passes untouched. Only create and destroy touch the
 * heap. */
#pragma once

#include "dsp/reverb.h"

struct reverb_front;

struct reverb_front_kernels {
    const struct eq_kernels *eq;
    const struct swept_delay_kernels *swept_delay;
};

/* NULL when out of memory. */
struct reverb_front *reverb_front_create(int rate, enum layout layout,
                                         struct reverb_front_kernels kernels);
void reverb_front_destroy(struct reverb_front *front);

/* Every setting glides while there is sound. */
void reverb_front_set(struct reverb_front *front, const struct reverb_settings *settings);

/* `signal` is the input unless it is `silent`, and becomes the tail's. Reflections are added to the
 * layout's planar channels. Returns false if `signal` is still to be taken as silence. */
bool reverb_front_process(struct reverb_front *front, float *signal, bool silent,
                          float *const *output, int frames);

bool reverb_front_is_ringing(const struct reverb_front *front);
