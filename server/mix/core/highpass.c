#include "mix/core/highpass.h"

#include "mix/core/filter.h"

void highpass_set(struct highpass *highpass, float cutoff, uint32_t fade, uint32_t quick) {
    bool is_off = highpass->depth.value == 0;
    highpass->leaving = cutoff <= 0 && fade && !is_off;
    if (cutoff > 0) {
        if (is_off)
            highpass->octaves = ramp_at(log2f(fade ? MIN(cutoff, HIGHPASS_OPEN_HERTZ) : cutoff));
        ramp_start(&highpass->octaves, log2f(cutoff), MAX(fade, quick));
    } else if (highpass->leaving) {
        ramp_start(&highpass->octaves,
                   MIN((float)highpass->octaves.value, log2f(HIGHPASS_OPEN_HERTZ)),
                   MAX(fade, quick));
        return;
    }
    ramp_start(&highpass->depth, cutoff > 0 ? 1 : 0, quick);
    if (!quick) highpass->applied = 0;
}

void highpass_set_floor(struct highpass *highpass, float octaves, uint32_t quick) {
    highpass->floor = log2f(HIGHPASS_OPEN_HERTZ) + octaves;
    ramp_aim(&highpass->floor_depth, octaves > 0 ? 1 : 0, quick);
}

void highpass_halt_if_opening(struct highpass *highpass) {
    if (highpass->octaves.target >= highpass->octaves.value) return;
    highpass->octaves = ramp_at((float)highpass->octaves.value);
    highpass->leaving = false;
}

void highpass_advance(struct highpass *highpass, const struct mixer *mixer) {
    if (highpass->leaving && !highpass->octaves.frames) {
        highpass->leaving = false;
        ramp_start(&highpass->depth, 0, mixer->quick_frames);
    }
    ramp_advance(&highpass->octaves, mixer->frames);
    ramp_advance(&highpass->depth, mixer->frames);
    ramp_advance(&highpass->floor_depth, mixer->frames);
}

/* The higher of the two cutoffs, in octaves. Each counts by its depth, so that nothing jumps while
 * one of them comes or goes. */
static float combine(const struct highpass *highpass, float *depth) {
    float own = (float)highpass->depth.value, floor = (float)highpass->floor_depth.value;
    float octaves = (float)highpass->octaves.value;
    *depth = floor == 0 ? own : 1 - (1 - own) * (1 - floor);
    if (floor == 0 || *depth == 0) return octaves;
    return (own * (1 - floor) * octaves + floor * (1 - own) * highpass->floor +
            own * floor * MAX(octaves, highpass->floor)) /
           *depth;
}

static void crossfade(const struct mixer *mixer, struct lowpass *state, float *signal,
                      struct gain_span depth) {
    float row[MIX_ROW], *filtered = row;
    int frames = mixer->frames;
    mixer->blend->scale(signal, frames, &(struct blend_target){.out = row, .gain = 1});
    mixer->lowpass->run_highpass(&state, &filtered, 1, frames);
    struct blend_target plain = blend_line(signal, 1 - depth.from, 1 - depth.to, frames);
    struct blend_target deep = blend_line(signal, depth.from, depth.to, frames);
    mixer->blend->scale(signal, frames, &plain);
    mixer->blend->add(row, frames, &deep, 1);
}

bool highpass_prepare(struct highpass *highpass, const struct mixer *mixer,
                      struct lowpass *channels, float *const *signals, int count, bool fresh) {
    struct gain_span depth = {.from = highpass->applied};
    float octaves = combine(highpass, &depth.to);
    bool starts = fresh || depth.from == 0;
    if (fresh) depth.from = depth.to;
    highpass->applied = depth.to;
    float warp = lowpass_warp(exp2f(octaves), (float)mixer->options.rate);
    for (int i = 0; i < count; i++) {
        if (starts) channels[i] = lowpass_settled(warp, fresh ? 0 : signals[i][0]);
        channels[i].target = warp;
    }
    if (depth.from == 1 && depth.to == 1) return true;
    for (int i = 0; i < count; i++) crossfade(mixer, &channels[i], signals[i], depth);
    return false;
}

int highpass_tail_frames(const struct highpass *highpass, const struct lowpass *channels) {
    return filter_tail_frames(&(struct filter){.running = highpass->applied > 0}, channels);
}
