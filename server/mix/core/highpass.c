#include "mix/core/highpass.h"

#include "mix/core/filter.h"

#define OPEN_HERTZ 20.0f

void highpass_set(struct highpass *highpass, float cutoff, uint32_t fade, uint32_t quick) {
    bool is_off = highpass->depth.value == 0;
    highpass->leaving = cutoff <= 0 && fade && !is_off;
    if (cutoff > 0) {
        if (is_off) highpass->octaves = ramp_at(log2f(fade ? MIN(cutoff, OPEN_HERTZ) : cutoff));
        ramp_start(&highpass->octaves, log2f(cutoff), MAX(fade, quick));
    } else if (highpass->leaving) {
        ramp_start(&highpass->octaves, MIN((float)highpass->octaves.value, log2f(OPEN_HERTZ)),
                   MAX(fade, quick));
        return;
    }
    ramp_start(&highpass->depth, cutoff > 0 ? 1 : 0, quick);
    if (!quick) highpass->applied = 0;
}

void highpass_advance(struct highpass *highpass, const struct mixer *mixer) {
    if (highpass->leaving && !highpass->octaves.frames) {
        highpass->leaving = false;
        ramp_start(&highpass->depth, 0, mixer->quick_frames);
    }
    ramp_advance(&highpass->octaves, mixer->frames);
    ramp_advance(&highpass->depth, mixer->frames);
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
    struct gain_span depth = {highpass->applied, (float)highpass->depth.value};
    bool starts = fresh || depth.from == 0;
    if (fresh) depth.from = depth.to;
    highpass->applied = depth.to;
    float warp = lowpass_warp(exp2f((float)highpass->octaves.value), (float)mixer->options.rate);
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
