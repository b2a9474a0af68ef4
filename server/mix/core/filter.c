#include "mix/core/filter.h"

#include "base/numbers.h"

enum { LONGEST_TAIL = 1 << 15 };

bool filter_prepare(struct filter *filter, struct lowpass *channels, float *const *signals,
                    int count, bool fresh, float sweep) {
    if (fresh || !filter->running)
        for (int i = 0; i < count; i++)
            channels[i] = fresh ? lowpass_settled(filter->goal, 0)
                                : lowpass_settled(LOWPASS_OPEN, signals[i][0]);
    float warp = channels[0].warp;
    filter->running = MIN(warp, filter->goal) < LOWPASS_OPEN;
    if (warp == filter->goal) return filter->running;
    float target = clampf(filter->goal, warp / sweep, warp * sweep);
    for (int i = 0; i < count; i++) channels[i].target = target;
    return filter->running;
}

int filter_tail_frames(const struct filter *filter, const struct lowpass *channels) {
    if (!filter->running) return 0;
    /* It falls by 12 dB in 1 / warp frames, or in `warp` frames near Nyquist. */
    float warp = channels[0].warp;
    return (int)MIN(8 * MAX(warp, 1 / warp), LONGEST_TAIL);
}

static float octaves_of(float warp, float rate) {
    return log2f(MIN(atanf(warp) * rate / PI_F, FILTER_OPEN_HERTZ));
}

void cutoff_glide_start(struct cutoff_glide *glide, struct filter *filter, float cutoff,
                        uint32_t frames, float rate) {
    glide->final = lowpass_warp(cutoff, rate);
    glide->octaves = ramp_at(octaves_of(filter->asked, rate));
    ramp_start(&glide->octaves, octaves_of(glide->final, rate), frames);
    if (!glide->octaves.frames) filter->asked = glide->final;
}

void cutoff_glide_advance(struct cutoff_glide *glide, struct filter *filter, int frames,
                          float rate) {
    if (!glide->octaves.frames) return;
    float hertz = exp2f(ramp_advance(&glide->octaves, frames));
    filter->asked = glide->octaves.frames ? lowpass_warp(hertz, rate) : glide->final;
}
