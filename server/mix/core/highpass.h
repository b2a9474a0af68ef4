/* One high-pass setting for all the channels of a voice or bus. As with filter.h, the owner keeps
 * each channel's state. No cutoff is as good as no filter, so the filter is crossfaded in and out.
 * Zeroed, it is off. */
#pragma once

#include "mix/core/mixer_state.h"

#define HIGHPASS_OPEN_HERTZ 20.0f /* stands for no filter in a fade */

struct highpass {
    struct ramp octaves;     /* log2 of the cutoff in hertz */
    struct ramp depth;       /* the share of the filtered signal */
    struct ramp floor_depth; /* the same for a second cutoff, which a bus's snapshots ask for */
    float floor;
    float applied; /* the depth at which the last slice ended */
    bool leaving;  /* the depth falls once the cutoff has */
};

static inline bool highpass_is_needed(const struct highpass *highpass) {
    return highpass->applied > 0 || ramp_ceiling(&highpass->depth) > 0 ||
           ramp_ceiling(&highpass->floor_depth) > 0;
}

static inline bool highpass_is_moving(const struct highpass *highpass) {
    return highpass->octaves.frames || highpass->depth.frames || highpass->leaving;
}

/* A `cutoff` of 0 is off. Over `fade` frames it moves evenly in octaves, with 20 Hz standing for
 * off. `quick` is the least time that does not click: 0 while nothing is heard. */
void highpass_set(struct highpass *highpass, float cutoff, uint32_t fade, uint32_t quick);

/* Keeps the cutoff at least so many octaves above 20 Hz; 0 is off. */
void highpass_set_floor(struct highpass *highpass, float octaves, uint32_t quick);

/* Ends a fade that is letting more through, where it stands. */
void highpass_halt_if_opening(struct highpass *highpass);

/* Moves the fades on by one slice. */
void highpass_advance(struct highpass *highpass, const struct mixer *mixer);

/* Readies a needed filter for a slice of `signals`, which begin from silence if `fresh`. True if
 * they are now to go through lowpass_kernels.run_highpass; in a crossfade that has been done. */
bool highpass_prepare(struct highpass *highpass, const struct mixer *mixer,
                      struct lowpass *channels, float *const *signals, int count, bool fresh);

/* For how many frames the filter rings after its input ends. */
int highpass_tail_frames(const struct highpass *highpass, const struct lowpass *channels);
