#include <stdlib.h>
#include <string.h>

#include "al/lifetimes.h"
#include "al/properties.h"
#include "link/sounds.h"

static struct names *buffers_of(struct context *context) {
    return &context->device->buffers;
}

static void init(struct context *context, void *buffer) {
    (void)context;
    ((struct buffer *)buffer)->block_frames = ((struct buffer *)buffer)->block_bytes = 1;
}

static bool is_in_use(const void *buffer) {
    return ((const struct buffer *)buffer)->users > 0;
}

static void empty(struct context *context, void *buffer) {
    (void)context;
    sounds_free(buffer);
    free(((struct buffer *)buffer)->samples);
}

static const struct kind kind = {sizeof(struct buffer), .has_null = true,       .names = buffers_of,
                                 .init = init,          .is_in_use = is_in_use, .end = empty};
LIFETIME(Buffer, kind)

/* With no data, the samples are silence. */
static void *copy_samples(const struct buffer *shape, const uint8_t *data) {
    const struct format *format = shape->format;
    if (format->encoding != ENCODING_IMA4) {
        static const uint8_t silence[ENCODING_IMA4] = {
            [ENCODING_U8] = 0x80, [ENCODING_MULAW] = 0xff, [ENCODING_ALAW] = 0xd5};
        void *samples = malloc((size_t)shape->bytes + 1);
        if (!samples) return NULL;
        return data ? memcpy(samples, data, shape->bytes)
                    : memset(samples, silence[format->encoding], shape->bytes);
    }
    int16_t *samples = calloc((size_t)shape->frames + 1, format->channels * sizeof *samples);
    for (int64_t frame = 0; samples && data && frame < shape->frames; frame += shape->block_frames)
        ima4_decode_block(data + frame / shape->block_frames * shape->block_bytes,
                          samples + frame * format->channels, shape->block_frames,
                          format->channels);
    return samples;
}

static ALenum fill(struct context *context, ALuint name, ALenum format_key, const void *data,
                   ALsizei bytes, ALsizei rate) {
    struct buffer *buffer = names_find(buffers_of(context), name);
    if (!buffer) return AL_INVALID_NAME;
    if (bytes < 0 || rate < LOWEST_SOUND_RATE || rate > HIGHEST_SOUND_RATE) return AL_INVALID_VALUE;
    const struct format *format = format_find(format_key);
    if (!format) return AL_INVALID_ENUM;
    if (buffer->users) return AL_INVALID_OPERATION;

    bool is_ima4 = format->encoding == ENCODING_IMA4;
    int64_t block = buffer->unpack_alignment ? buffer->unpack_alignment
                    : is_ima4                ? IMA4_BLOCK_FRAMES
                                             : 1;
    int64_t frame_bytes = format->channels * encoding_bits(format->encoding) / 8;
    int64_t block_bytes = is_ima4 ? ima4_block_bytes(block, format->channels) : block * frame_bytes;
    if ((is_ima4 && block % 8 != 1) || bytes % block_bytes) return AL_INVALID_VALUE;

    struct buffer filled = *buffer;
    filled.format = format;
    filled.frames = bytes / block_bytes * block;
    filled.rate = rate;
    filled.bytes = bytes;
    filled.block_frames = is_ima4 ? (int)block : 1;
    filled.block_bytes = (int)(is_ima4 ? block_bytes : frame_bytes);
    filled.uploads = NULL;
    if (!(filled.samples = copy_samples(&filled, data))) return AL_OUT_OF_MEMORY;
    empty(context, buffer);
    *buffer = filled;
    sounds_of(context, buffer); /* now, so that its first play is as prompt as any */
    return AL_NO_ERROR;
}

void alBufferData(ALuint name, ALenum format, const ALvoid *data, ALsizei bytes, ALsizei rate) {
    WITH_CONTEXT(fill(context, name, format, data, bytes, rate));
}

static ALenum set(struct context *context, ALuint name, ALenum key, struct values values) {
    struct buffer *buffer = names_find(buffers_of(context), name);
    if (!buffer) return AL_INVALID_NAME;
    int *alignment = key == AL_UNPACK_BLOCK_ALIGNMENT_SOFT ? &buffer->unpack_alignment
                     : key == AL_PACK_BLOCK_ALIGNMENT_SOFT ? &buffer->pack_alignment
                                                           : NULL;
    if (!alignment || !values_fit(values, VALUE_INT, 1)) return AL_INVALID_ENUM;
    if (value_at(values, 0) < 0) return AL_INVALID_VALUE;
    *alignment = (int)value_at(values, 0);
    return AL_NO_ERROR;
}

static ALenum get(struct context *context, ALuint name, ALenum key, struct values values) {
    const struct buffer *buffer = names_find(buffers_of(context), name);
    if (!buffer) return AL_INVALID_NAME;
    const struct format *format = buffer->format ? buffer->format : format_find(AL_FORMAT_MONO16);
    switch (key) {
    case AL_FREQUENCY: return values_give(values, VALUE_INT, buffer->rate);
    case AL_SIZE: return values_give(values, VALUE_INT, buffer->bytes);
    case AL_BITS: return values_give(values, VALUE_INT, encoding_bits(format->encoding));
    case AL_CHANNELS: return values_give(values, VALUE_INT, format->channels);
    case AL_UNPACK_BLOCK_ALIGNMENT_SOFT:
        return values_give(values, VALUE_INT, buffer->unpack_alignment);
    case AL_PACK_BLOCK_ALIGNMENT_SOFT:
        return values_give(values, VALUE_INT, buffer->pack_alignment);
    default: return AL_INVALID_ENUM;
    }
}

ACCESSORS(Buffer, NAMED, set, get)
TRIPLE_ACCESSORS(Buffer, NAMED, set, get)
