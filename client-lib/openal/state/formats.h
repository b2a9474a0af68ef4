/* The sample formats of buffers, captures and loopback devices. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "state/openal.h"

enum encoding {
    ENCODING_U8,
    ENCODING_S8,
    ENCODING_U16,
    ENCODING_S16,
    ENCODING_U32,
    ENCODING_S32,
    ENCODING_FLOAT,
    ENCODING_DOUBLE,
    ENCODING_MULAW,
    ENCODING_ALAW,
    ENCODING_IMA4,
};

struct format {
    const char *name;
    ALenum key;
    enum encoding encoding;
    int channels;
    bool is_rear; /* its two channels are for the back speakers */
};

/* NULL for an unknown one. */
const struct format *format_find(ALenum key);

/* AL_NONE for an unknown one. */
ALenum format_named(const char *name);

int encoding_bits(enum encoding encoding);

/* For every encoding but IMA4. What is not finite becomes 0. */
void samples_decode(enum encoding encoding, const void *from, float *to, size_t count);

/* For the linear encodings. Integers are clipped. */
void samples_encode(enum encoding encoding, const float *from, void *to, size_t count);

enum { IMA4_BLOCK_FRAMES = 65 };

/* `frames` is 1 more than a multiple of 8. */
static inline int64_t ima4_block_bytes(int64_t frames, int channels) {
    return (4 + (frames - 1) / 2) * channels;
}
void ima4_decode_block(const uint8_t *block, int16_t *to, int frames, int channels);
