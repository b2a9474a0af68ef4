/* Rendering a loopback device. Each of its contexts has a daemon, and their outputs are added. */
#include <stdlib.h>
#include <string.h>

#include "alc/attributes.h"
#include "link/connect.h"
#include "link/link.h"
#include "platform/minmax.h"
#include "state/registry.h"

enum { MOST_FRAMES = 8192, MOST_SAMPLES = 8 * MOST_FRAMES }; /* of one render by a daemon */

ALCboolean alcIsRenderFormatSupportedSOFT(ALCdevice *handle, ALCsizei rate, ALCenum layout,
                                          ALCenum sample_type) {
    registry_lock();
    struct device *device = registry_device(handle, DEVICE_LOOPBACK);
    if (device && rate <= 0) device->error = ALC_INVALID_VALUE;
    registry_unlock();
    return device && is_render_format(rate, layout, sample_type);
}

/* A daemon mixes whole blocks, so this may give more than `wanted` frames. */
static void mix(struct device *device, int wanted, int channels) {
    int block = MAX(device->info.block, 1);
    int frames = (MIN(wanted, MOST_FRAMES) + block - 1) / block * block, count = frames * channels;
    float *sum = device->rendered.pcm, *part = sum + MOST_SAMPLES;
    memset(sum, 0, count * sizeof *sum);
    for (struct context *context = device->contexts; context; context = context->next) {
        bool is_first = context == device->contexts;
        if (link_render(context, is_first ? sum : part, frames) && !is_first)
            for (int i = 0; i < count; i++) sum[i] += part[i];
    }
    device->rendered.first = 0;
    device->rendered.count = frames;
}

static ALCenum render(struct device *device, char *to, int frames) {
    int channels = layout_channels(device->attributes.layout);
    if (frames < 0 || (frames && !to)) return ALC_INVALID_VALUE;
    if (!channels) return ALC_INVALID_DEVICE; /* no context has given it a format */
    struct rendered *rendered = &device->rendered;
    if (!rendered->pcm && !(rendered->pcm = malloc(sizeof(float[2][MOST_SAMPLES]))))
        return ALC_OUT_OF_MEMORY;
    enum encoding encoding = encoding_of_type(device->attributes.sample_type);
    while (frames > 0) {
        if (!rendered->count) mix(device, frames, channels);
        int count = MIN(frames, rendered->count);
        samples_encode(encoding, rendered->pcm + rendered->first * channels, to, count * channels);
        to += count * channels * encoding_bits(encoding) / 8;
        rendered->first += count;
        rendered->count -= count;
        frames -= count;
    }
    return ALC_NO_ERROR;
}

void alcRenderSamplesSOFT(ALCdevice *handle, ALCvoid *samples, ALCsizei frames) {
    registry_lock();
    struct device *device = registry_claim(handle, DEVICE_LOOPBACK);
    if (device) {
        ALCenum error = render(device, samples, frames);
        if (error) device->error = error;
        registry_release(device);
    }
    registry_unlock();
}
