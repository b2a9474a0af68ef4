/* One low-pass setting for all the channels of a voice or bus. The filter opens fully before it
 * is bypassed, and its cutoff moves no faster than is free of clicks. The owner keeps each
 * channel's state, and passes it in as `channels`. */
#pragma once

#include <stdbool.h>

#include "dsp/lowpass.h"
#include "dsp/ramp.h"

#define FILTER_OPEN_HERTZ 20000.0f /* stands for no filter in a fade */

struct filter {
    float asked, goal; /* warps (dsp/lowpass.h); `asked` becomes `goal` between slices */
    bool running;
};

static inline bool filter_is_needed(const struct filter *filter) {
    return filter->running || filter->asked < LOWPASS_OPEN || filter->goal < LOWPASS_OPEN;
}

/* Readies a needed filter for a slice of `signals`, which begin from silence if `fresh`. The warp
 * may change by the factor `sweep`. Returns false if the filter has now been bypassed. */
bool filter_prepare(struct filter *filter, struct lowpass *channels, float *const *signals,
                    int count, bool fresh, float sweep);

/* For how many frames the filter rings after its input ends. */
int filter_tail_frames(const struct filter *filter, const struct lowpass *channels);

/* A cutoff that a fade moves evenly in octaves, with 20 kHz standing for no filter. */
struct cutoff_glide {
    struct ramp octaves; /* log2 of hertz */
    float final;         /* the warp at the end */
};

/* From the filter's `asked` to `cutoff` in hertz; with no `frames`, at once. */
void cutoff_glide_start(struct cutoff_glide *glide, struct filter *filter, float cutoff,
                        uint32_t frames, float rate);

/* Moves the filter's `asked` on, if the glide is under way. */
void cutoff_glide_advance(struct cutoff_glide *glide, struct filter *filter, int frames,
                          float rate);
