/* A voice buffer is one slice of one voice on its way to a bus: its resampled rows pass through
 * its filters and its envelope, and are then spatialized. Buffers that need a filter wait until
 * there are enough to fill the lanes of a vector; the others go on at once. */
#pragma once

#include "mix/core/mixer_state.h"

enum { FILTER_LOWPASS, FILTER_OCCLUSION, VOICE_FILTERS };

struct voice_buffer {
    struct mix_voice *voice;
    float **rows;                     /* one for each channel */
    float *envelope;                  /* its gain at each frame, or NULL for these two */
    float level, next_level;          /* at its first frame, and at the next slice's */
    struct gain_span send, flat_gain; /* only with an envelope; else the voice's own apply */
    bool fresh;                       /* the voice was not mixed in the slice before */
    int pan_waits;                    /* frames before its pan starts to move */
};

enum { VOICE_BUFFER_ROWS = LOWPASS_BATCH + LAYOUT_MAX_CHANNELS };

struct voice_buffers {
    struct voice_buffer waiting[LOWPASS_BATCH];
    int count, rows_used;
    float *row_pointers[VOICE_BUFFER_ROWS];

    alignas(SIMD_ALIGNMENT) float rows[VOICE_BUFFER_ROWS][MIX_ROW];
    float envelopes[LOWPASS_BATCH][MIX_ROW];
};

void voice_buffers_init(struct voice_buffers *buffers);

/* One buffer is open at a time. The caller fills every frame of its rows, then submits it. */
static inline struct voice_buffer *voice_buffer_open(struct voice_buffers *buffers,
                                                     struct mix_voice *voice, float level) {
    struct voice_buffer *buffer = &buffers->waiting[buffers->count];
    *buffer = (struct voice_buffer){.voice = voice,
                                    .rows = buffers->row_pointers + buffers->rows_used,
                                    .level = level,
                                    .next_level = level};
    return buffer;
}

/* Starts from silent rows and an envelope of 1, for a voice that fills them piece by piece. */
struct voice_buffer *voice_buffer_open_blank(struct mixer *mixer, struct mix_voice *voice);

void voice_buffer_submit(struct mixer *mixer, struct voice_buffer *buffer);

/* Filters and spatializes the buffers that are waiting. */
void voice_buffers_flush(struct mixer *mixer);
