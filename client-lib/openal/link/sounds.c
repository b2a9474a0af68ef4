#include "link/sounds.h"

#include <stdlib.h>

#include "platform/minmax.h"

enum { SOUND_FRAMES = 1 << 19 }; /* 16 MiB in 8 channels */

struct upload {
    struct upload *next;
    const struct context *context;
    uint32_t count; /* sent so far */
    pinna_sound sounds[];
};

uint32_t sounds_count(const struct buffer *buffer) {
    return buffer ? (uint32_t)((buffer->frames + SOUND_FRAMES - 1) / SOUND_FRAMES) : 0;
}

/* Makes two channels the back pair of four, in place. */
static void move_to_rear(float *pcm, size_t frames) {
    while (frames--) {
        pcm[4 * frames + 3] = pcm[2 * frames + 1];
        pcm[4 * frames + 2] = pcm[2 * frames];
        pcm[4 * frames + 1] = pcm[4 * frames] = 0;
    }
}

static pinna_sound send_part(pinna_client *client, const struct buffer *buffer, int64_t first) {
    const struct format *format = buffer->format;
    size_t frames = (size_t)MIN(buffer->frames - first, SOUND_FRAMES);
    int channels = format->is_rear ? 4 : format->channels;
    float *pcm = malloc(frames * channels * sizeof *pcm);
    if (!pcm) return (pinna_sound){0};
    enum encoding encoding = format->encoding == ENCODING_IMA4 ? ENCODING_S16 : format->encoding;
    const char *samples = buffer->samples;
    samples_decode(encoding, samples + first * format->channels * encoding_bits(encoding) / 8, pcm,
                   frames * format->channels);
    if (format->is_rear) move_to_rear(pcm, frames);
    pinna_sound sound = pinna_sound_load_pcm(client, pcm, frames, buffer->rate, channels, NULL);
    free(pcm);
    return sound;
}

static struct upload **find_upload(const struct context *context, struct buffer *buffer) {
    struct upload **link = &buffer->uploads;
    while (*link && (*link)->context != context) link = &(*link)->next;
    return link;
}

const pinna_sound *sounds_of(struct context *context, struct buffer *buffer) {
    if (!context->link.is_up) return NULL;
    uint32_t count = sounds_count(buffer);
    struct upload **link = find_upload(context, buffer);
    if (!*link && !(*link = calloc(1, sizeof **link + count * sizeof(pinna_sound)))) return NULL;
    struct upload *upload = *link;
    for (upload->context = context; upload->count < count; upload->count++) {
        upload->sounds[upload->count] =
            send_part(context->link.client, buffer, (int64_t)upload->count * SOUND_FRAMES);
        if (!upload->sounds[upload->count].id) return NULL;
    }
    return upload->sounds;
}

void sounds_free(struct buffer *buffer) {
    for (struct upload *upload; (upload = buffer->uploads); free(upload)) {
        buffer->uploads = upload->next;
        for (uint32_t i = 0; i < upload->count; i++)
            pinna_sound_free(upload->context->link.client, upload->sounds[i]);
    }
}

void sounds_forget(const struct context *context) {
    FOR_EACH_NAMED (buffer, buffer, &context->device->buffers) {
        struct upload **link = find_upload(context, buffer), *upload = *link;
        if (upload) *link = upload->next;
        free(upload);
    }
}
