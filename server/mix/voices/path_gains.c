#include "mix/voices/path_gains.h"

#define BASS_HZ 250
#define TREBLE_HZ 5000
#define TAIL_SECONDS 0.03f

static bool is_shelving(const struct path_gains *path) {
    for (int i = 0; i < SHELF_COUNT; i++)
        if (path->shelves[i].value != 0 || path->shelves[i].frames || path->filters[i].is_on)
            return true;
    return false;
}

bool path_gains_are_needed(const struct path_gains *path) {
    return path->level.value != 0 || path->level.frames || path->applied_level != 0 ||
           is_shelving(path);
}

void path_gains_advance(struct path_gains *path, int frames) {
    ramp_advance(&path->level, frames);
    for (int i = 0; i < SHELF_COUNT; i++) ramp_advance(&path->shelves[i], frames);
}

int path_gains_tail_frames(const struct path_gains *path, const struct mixer *mixer) {
    return is_shelving(path) ? (int)mixer_fade_frames(mixer, TAIL_SECONDS, 0) : 0;
}

void path_gains_apply(struct path_gains *path, const struct mixer *mixer, float *const *rows,
                      int channels, bool fresh) {
    for (int i = 0; i < SHELF_COUNT; i++) {
        struct shelf_goal goal = {.shape = i == SHELF_BASS ? EQ_LOW_SHELF : EQ_HIGH_SHELF,
                                  .frequency = i == SHELF_BASS ? BASS_HZ : TREBLE_HZ,
                                  .gain = (float)(1 + path->shelves[i].value),
                                  .rate = mixer->options.rate,
                                  .kernels = SIMD_SELECT(eq_kernels, mixer->options.simd)};
        shelf_filter_run(&path->filters[i], goal, rows, channels, mixer->frames, fresh);
    }
    float to = (float)path->level.value, from = fresh ? to : path->applied_level;
    path->applied_level = to;
    for (int i = 0; (from != 0 || to != 0) && i < channels; i++) {
        struct blend_target level = blend_line(rows[i], 1 + from, 1 + to, mixer->frames);
        mixer->blend->scale(rows[i], mixer->frames, &level);
    }
}
