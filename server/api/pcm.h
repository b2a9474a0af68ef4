/* The wire's `pcm`: interleaved samples, in the call's `format`. */
#pragma once

#include "dsp/int16.h"
#include "protocol/schema.h"

static inline bool pcm_count_frames(size_t size, enum wire_pcm_format format, int channels,
                                    int64_t *frames, struct fault *fault) {
    bool is_int16 = format == WIRE_PCM_FORMAT_INT16;
    size_t frame_size = channels * (is_int16 ? sizeof(int16_t) : sizeof(float));
    *frames = (int64_t)(size / frame_size);
    return size % frame_size == 0 ||
           fail(fault, FAULT_INVALID,
                "pcm must be whole frames of %zu bytes (%s, %d to a frame), got %zu bytes%s",
                frame_size, is_int16 ? "int16" : "float32", channels, size,
                size % 2 ? ", an odd number" : "");
}

/* Converts `size` bytes of floats in place, for an answer. */
static inline struct wire_bytes pcm_encode(float *pcm, size_t size, enum wire_pcm_format format) {
    if (format == WIRE_PCM_FORMAT_FLOAT32) return (struct wire_bytes){pcm, size};
    for (size_t i = 0; pcm && i < size / sizeof *pcm; i++) int16_write(pcm, i, pcm[i]);
    return (struct wire_bytes){pcm, size / 2};
}
