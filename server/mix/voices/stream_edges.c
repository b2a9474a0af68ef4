#include "mix/voices/stream_edges.h"

#include <string.h>

/* Adds the held samples as they fade, and notes how the run ends. */
static void finish_run(struct stream_edges *edges, int channels, float *const *rows, int offset,
                       int frames) {
    for (int i = 0; i < frames && edges->release.frames; i++) {
        float share = ramp_advance(&edges->release, 1);
        for (int channel = 0; channel < channels; channel++)
            rows[channel][offset + i] += edges->held[channel] * share;
    }
    for (int channel = 0; channel < channels; channel++)
        edges->last[channel] = rows[channel][offset + frames - 1];
}

static void flow(struct stream_edges *edges, const struct mixer *mixer, int channels,
                 float *const *rows, int offset, int frames) {
    edges->flowing = true;
    for (int channel = 0; edges->attack.frames && channel < channels; channel++) {
        struct ramp attack = edges->attack;
        ramp_apply(&attack, mixer->blend, rows[channel] + offset, frames);
    }
    ramp_advance(&edges->attack, frames);
    finish_run(edges, channels, rows, offset, frames);
}

static void run_dry(struct stream_edges *edges, const struct mixer *mixer) {
    edges->flowing = false;
    memcpy(edges->held, edges->last, sizeof edges->held);
    edges->release = ramp_at(1);
    edges->attack = ramp_at(0);
    ramp_start(&edges->release, 0, mixer->cut_frames);
    ramp_start(&edges->attack, 1, mixer->cut_frames);
}

void stream_edges_smooth(struct mix_voice *voice, float *const *rows, int offset, int count,
                         int frames) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    struct stream_edges *edges = &mix_voice_extras(voice)->edges;
    int channels = voice->reader.source.channels;
    if (!rows) {
        *edges = (struct stream_edges){0};
        return;
    }
    if (count) flow(edges, mixer, channels, rows, offset, count);
    if (count == frames) return;
    if (edges->flowing) run_dry(edges, mixer);
    finish_run(edges, channels, rows, offset + count, frames - count);
}

void stream_edges_cut(struct mix_voice *voice) {
    run_dry(&mix_voice_extras(voice)->edges, voice->pack->scene->mixer);
}
