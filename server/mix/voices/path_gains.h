/* The gain and the two shelving filters of one path of a voice: the direct one, or a send. */
#pragma once

#include "dsp/shelf_filter.h"
#include "mix/core/mixer_state.h"

enum { SHELF_BASS, SHELF_TREBLE, SHELF_COUNT };

/* Each value is kept as its difference from 1, so that a zeroed struct changes nothing. */
struct path_gains {
    struct ramp level, shelves[SHELF_COUNT];
    float applied_level; /* at the end of the last slice */
    struct shelf_filter filters[SHELF_COUNT];
};

static inline void path_gain_start(struct ramp *ramp, float gain, uint32_t frames) {
    ramp_start(ramp, gain - 1, frames);
}

static inline bool path_gains_are_moving(const struct path_gains *path) {
    return path->level.frames || path->shelves[SHELF_BASS].frames ||
           path->shelves[SHELF_TREBLE].frames;
}

/* False once they have nothing more to do to the sound. */
bool path_gains_are_needed(const struct path_gains *path);

void path_gains_advance(struct path_gains *path, int frames);

/* For how long the shelves ring after the sound. */
int path_gains_tail_frames(const struct path_gains *path, const struct mixer *mixer);

/* Changes a slice in place. `fresh` says that the path was not mixed in the slice before. */
void path_gains_apply(struct path_gains *path, const struct mixer *mixer, float *const *rows,
                      int channels, bool fresh);
