#include "state/formats.h"

#include <math.h>
#include <string.h>

#include "platform/minmax.h"

#define FORMAT(key, encoding, channels, is_rear)                                                   \
    { #key, key, ENCODING_##encoding, channels, is_rear }
#define SURROUND(layout, channels, is_rear)                                                        \
    FORMAT(AL_FORMAT_##layout##8, U8, channels, is_rear),                                          \
        FORMAT(AL_FORMAT_##layout##16, S16, channels, is_rear),                                    \
        FORMAT(AL_FORMAT_##layout##32, FLOAT, channels, is_rear),                                  \
        FORMAT(AL_FORMAT_##layout##_MULAW, MULAW, channels, is_rear)
#define FRONT(layout, channels)                                                                    \
    FORMAT(AL_FORMAT_##layout##8, U8, channels, false),                                            \
        FORMAT(AL_FORMAT_##layout##16, S16, channels, false),                                      \
        FORMAT(AL_FORMAT_##layout##_FLOAT32, FLOAT, channels, false),                              \
        FORMAT(AL_FORMAT_##layout##_DOUBLE_EXT, DOUBLE, channels, false),                          \
        FORMAT(AL_FORMAT_##layout##_MULAW, MULAW, channels, false),                                \
        FORMAT(AL_FORMAT_##layout##_MULAW_EXT, MULAW, channels, false),                            \
        FORMAT(AL_FORMAT_##layout##_ALAW_EXT, ALAW, channels, false),                              \
        FORMAT(AL_FORMAT_##layout##_IMA4, IMA4, channels, false)

static const struct format formats[] = {
    FRONT(MONO, 1),
    FRONT(STEREO, 2),
    SURROUND(REAR, 2, true),
    SURROUND(QUAD, 4, false),
    SURROUND(51CHN, 6, false),
    SURROUND(61CHN, 7, false),
    SURROUND(71CHN, 8, false),
};

const struct format *format_find(ALenum key) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].key == key) return &formats[i];
    return NULL;
}

ALenum format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(formats[i].name, name) == 0) return formats[i].key;
    return AL_NONE;
}

int encoding_bits(enum encoding encoding) {
    switch (encoding) {
    case ENCODING_IMA4: return 4;
    case ENCODING_U16:
    case ENCODING_S16: return 16;
    case ENCODING_U32:
    case ENCODING_S32:
    case ENCODING_FLOAT: return 32;
    case ENCODING_DOUBLE: return 64;
    default: return 8;
    }
}

/* G.711: a sign, a 3-bit exponent and a 4-bit mantissa. Both give 16-bit samples. */
static int from_mulaw(uint8_t byte) {
    int code = byte ^ 0xff, size = ((2 * (code & 15) + 33) << (code >> 4 & 7)) - 33;
    return (code & 128 ? -4 : 4) * size;
}

static int from_alaw(uint8_t byte) {
    int code = byte ^ 0x55, exponent = code >> 4 & 7, size = 2 * (code & 15) + 1;
    return (code & 128 ? 8 : -8) * (exponent ? (size + 32) << (exponent - 1) : size);
}

static float finite_or_zero(float sample) {
    return isfinite(sample) ? sample : 0;
}

#define DECODE(type, expression)                                                                   \
    for (size_t i = 0; i < count; i++) {                                                           \
        type sample = ((const type *)from)[i];                                                     \
        to[i] = (expression);                                                                      \
    }                                                                                              \
    break

void samples_decode(enum encoding encoding, const void *from, float *to, size_t count) {
    switch (encoding) {
    case ENCODING_U8: DECODE(uint8_t, (sample - 128) * 0x1p-7f);
    case ENCODING_S16: DECODE(int16_t, sample * 0x1p-15f);
    case ENCODING_DOUBLE: DECODE(double, finite_or_zero((float)sample));
    case ENCODING_MULAW: DECODE(uint8_t, from_mulaw(sample) * 0x1p-15f);
    case ENCODING_ALAW: DECODE(uint8_t, from_alaw(sample) * 0x1p-15f);
    default: DECODE(float, finite_or_zero(sample));
    }
}

void samples_encode(enum encoding encoding, const float *from, void *to, size_t count) {
    if (encoding == ENCODING_FLOAT) {
        memcpy(to, from, count * sizeof *from);
        return;
    }
    int bytes = MAX(encoding_bits(encoding) / 8, 1);
    int64_t half = 1LL << (8 * bytes - 1);
    bool is_unsigned =
        encoding == ENCODING_U8 || encoding == ENCODING_U16 || encoding == ENCODING_U32;
    for (size_t i = 0; i < count; i++) {
        int64_t sample = llrintf(fmaxf(-1, fminf(from[i], 1)) * (float)half);
        sample = MIN(sample, half - 1) + (is_unsigned ? half : 0);
        memcpy((char *)to + i * bytes, &sample, bytes); /* little-endian, as the wire is */
    }
}

/* The step sizes of the IMA's ADPCM. */
static const int16_t ima_steps[] = {
    7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
    25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
    88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
    307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
    1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
    3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
    12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};

/* A block holds 4 bytes for each channel in turn: first a sample and a step's index, then 8 codes
 * at a time. */
void ima4_decode_block(const uint8_t *block, int16_t *to, int frames, int channels) {
    for (int channel = 0; channel < channels; channel++, block += 4, to++) {
        int sample = *to = (int16_t)(block[0] | block[1] << 8), index = block[2];
        for (size_t i = 0; i + 1 < (size_t)frames; i++) {
            int code = block[(1 + i / 8) * 4 * channels + i % 8 / 2] >> i % 2 * 4, size = code & 7;
            index = MAX(0, MIN(index, (int)COUNT_OF(ima_steps) - 1));
            int step = ima_steps[index], change = step / 8;
            for (int bit = 4; bit; bit /= 2, step /= 2) change += size & bit ? step : 0;
            sample += code & 8 ? -change : change;
            sample = MAX(INT16_MIN, MIN(sample, INT16_MAX));
            to[(i + 1) * channels] = (int16_t)sample;
            index += size < 4 ? -1 : 2 * (size - 3);
        }
    }
}
