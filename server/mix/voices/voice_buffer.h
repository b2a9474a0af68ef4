/* A take is one slice of one voice on its way to a bus: resampled rows, then filters, then its
 * envelope, then placement. Takes that need a filter wait until there are enough to fill the lanes
 * of a vector; the others are placed at once. */
#pragma once

#include <stdalign.h>

#include "dsp/lowpass.h"
#include "mix/voices/reader.h"

/* Floats in a row of one slice. The padding keeps rows out of each other's cache sets. */
enum { MIX_ROW = MIX_MAX_SLICE + SIMD_MAX_LANES };

enum { FILTER_LOWPASS, FILTER_OCCLUSION, VOICE_FILTERS };

struct voice_buffer {
    struct mix_voice *voice;
    float **rows;    /* one for each channel */
    float *envelope; /* its gain at each frame, or NULL for a constant `level` */
    float level;
    struct gain_span send, flat_gain; /* with an envelope; else they are the voice's, and still */
    bool fresh;                       /* the voice was not mixed in the slice before */
    int pan_waits;                    /* frames before its pan starts to move */
};

enum { VOICE_BUFFER_ROWS = LOWPASS_BATCH + LAYOUT_MAX_CHANNELS };

struct voice_buffers {
    struct voice_buffer waiting[LOWPASS_BATCH];
    int count, rows_used;
    float *row_pointers[VOICE_BUFFER_ROWS];
    float sweep; /* the factor by which a cutoff may change in one slice */

    alignas(SIMD_ALIGNMENT) float rows[VOICE_BUFFER_ROWS][MIX_ROW];
    float envelopes[LOWPASS_BATCH][MIX_ROW];
    float mono[MIX_ROW];
    float spare[LAYOUT_MAX_CHANNELS][MIX_ROW]; /* holds nothing between calls */
    float window[LAYOUT_MAX_CHANNELS][READER_WINDOW];
};

void voice_buffers_init(struct voice_buffers *buffers, int rate, int frames);

/* One take is open at a time. The caller fills every frame of its rows, then submits it. */
static inline struct voice_buffer *voice_buffer_open(struct voice_buffers *buffers,
                                                     struct mix_voice *voice, float level) {
    struct voice_buffer *buffer = &buffers->waiting[buffers->count];
    *buffer = (struct voice_buffer){
        .voice = voice, .rows = buffers->row_pointers + buffers->rows_used, .level = level};
    return buffer;
}

/* Starts from silent rows and an envelope of 1, for a voice that fills them piece by piece. */
struct voice_buffer *voice_buffer_open_blank(struct mixer *mixer, struct mix_voice *voice);

void voice_buffer_submit(struct mixer *mixer, struct voice_buffer *buffer);

/* Finishes those that are waiting. */
void voice_buffers_flush(struct mixer *mixer);

/* Adds a filtered take to its voice's bus. */
void voice_buffer_spatialize(struct mixer *mixer, const struct voice_buffer *buffer);
