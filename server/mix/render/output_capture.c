#include "mix/render/output_capture.h"

#include "base/ring.h"

void interleave(float *const *channels, int channel_count, int frames, float *out) {
    for (int channel = 0; channel < channel_count; channel++)
        for (int i = 0; i < frames; i++) out[i * channel_count + channel] = channels[channel][i];
}

void output_captures_write(struct mixer *mixer, struct output_capture *captures,
                           float *const *channels) {
    if (!captures) return;
    float frames[MIX_MAX_SLICE * LAYOUT_MAX_CHANNELS];
    interleave(channels, mixer->channels, mixer->frames, frames);
    for (struct output_capture *capture = captures; capture; capture = capture->next) {
        size_t lost = mixer->frames - ring_write(capture->ring, frames, mixer->frames);
        if (lost) atomic_fetch_add(&capture->dropped, lost);
    }
}

void output_captures_prune(struct output_capture **captures, bool all) {
    while (*captures) {
        struct output_capture *capture = *captures;
        if (all || atomic_load(&capture->leaving)) {
            *captures = capture->next;
            atomic_store(&capture->detached, true);
        } else {
            captures = &capture->next;
        }
    }
}
