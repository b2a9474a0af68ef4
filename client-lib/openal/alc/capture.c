#include "alc/capture.h"

#include <stdlib.h>

#include "alc/device_list.h"
#include "alc/devices.h"
#include "link/connect.h"
#include "platform/clocks.h"
#include "platform/minmax.h"
#include "state/registry.h"

#define FETCH_SECONDS 0.01
#define REOPEN_SECONDS 0.5
enum { FETCH_SAMPLES = 32768, MOST_FRAMES = 1 << 24 };

struct capture {
    /* The thread's own, once it runs. */
    pinna_client *client;
    pinna_capture handle;
    pinna_capture_options options;
    float fetched[FETCH_SAMPLES];

    struct os_thread thread;
    const struct format *format;
    bool is_started, is_ending;
    int capacity, first, count; /* of the ring, in frames */
    float ring[];
};

int capture_frames(const struct capture *capture) {
    return capture->count;
}

/* When the ring is full, its oldest frames go. */
static void keep(struct capture *capture, uint32_t frames) {
    size_t channels = capture->format->channels;
    for (const float *frame = capture->fetched; frames--; frame += channels) {
        float *to =
            capture->ring + (capture->first + capture->count) % capture->capacity * channels;
        for (size_t i = 0; i < channels; i++) to[i] = frame[i];
        if (capture->count < capture->capacity)
            capture->count++;
        else
            capture->first = (capture->first + 1) % capture->capacity;
    }
}

/* Waits for a while, and returns how many frames have come. */
static uint32_t fetch(struct capture *capture) {
    os_sleep(capture->handle.id ? FETCH_SECONDS : REOPEN_SECONDS);
    for (pinna_event event = PINNA_EVENT_INIT; pinna_poll_event(capture->client, &event);)
        if (event.type == PINNA_EVENT_DISCONNECTED) capture->handle.id = 0;
    pinna_capture_info info = PINNA_CAPTURE_INFO_INIT;
    int channels = capture->options.channels;
    if (!capture->handle.id)
        pinna_capture_open(capture->client, &capture->options, &capture->handle, PATIENCE, NULL);
    else
        pinna_capture_read(capture->client, capture->handle, capture->fetched,
                           FETCH_SAMPLES / channels, channels, &info, PATIENCE, NULL);
    return info.frames;
}

static void run(void *argument) {
    struct capture *capture = argument;
    for (bool is_ending = false; !is_ending;) {
        uint32_t frames = fetch(capture);
        registry_lock();
        if (capture->is_started) keep(capture, frames);
        is_ending = capture->is_ending;
        registry_unlock();
    }
}

static void destroy(struct capture *capture) {
    os_thread_join(&capture->thread);
    pinna_disconnect(capture->client);
    free(capture);
}

static ALCenum open_input(struct device *device, int rate, const struct format *format,
                          int frames) {
    int capacity = MAX(frames, rate / 10); /* samples come in bursts, which a tiny ring would cut */
    struct capture *capture =
        calloc(1, sizeof *capture + sizeof(float) * capacity * format->channels);
    if (!capture) return ALC_OUT_OF_MEMORY;
    capture->format = format;
    capture->capacity = capacity;
    capture->options = (pinna_capture_options)PINNA_CAPTURE_OPTIONS_INIT;
    capture->options.channels = format->channels;
    capture->options.rate = rate;
    capture->options.device = *device->card ? device->card : NULL;
    capture->client = connect_shared();
    pinna_error error;
    if (pinna_capture_open(capture->client, &capture->options, &capture->handle, PATIENCE,
                           &error) != PINNA_OK) {
        if (capture->client) report(error.message);
    } else if (os_thread_start(&capture->thread, run, capture)) {
        device->capture = capture;
        return ALC_NO_ERROR;
    }
    destroy(capture);
    return ALC_INVALID_VALUE;
}

ALCdevice *alcCaptureOpenDevice(const ALCchar *name, ALCuint rate, ALCenum format_key,
                                ALCsizei frames) {
    const struct format *format = format_find(format_key);
    if (frames <= 0 || frames > MOST_FRAMES || rate < LOWEST_SOUND_RATE ||
        rate > HIGHEST_SOUND_RATE)
        return device_publish(NULL, ALC_INVALID_VALUE);
    if (!format || format->is_rear || format->encoding > ENCODING_FLOAT)
        return device_publish(NULL, ALC_INVALID_ENUM);
    struct device *device = calloc(1, sizeof *device);
    if (!device) return device_publish(NULL, ALC_OUT_OF_MEMORY);
    device->kind = DEVICE_CAPTURE;
    return device_publish(device, device_look_up(device, name)
                                      ? open_input(device, (int)rate, format, frames)
                                      : ALC_INVALID_VALUE);
}

ALCboolean alcCaptureCloseDevice(ALCdevice *handle) {
    registry_lock();
    struct device *device = registry_claim(handle, DEVICE_CAPTURE);
    if (device) {
        registry_close_device(device);
        device->capture->is_ending = true;
        registry_unlock();
        destroy(device->capture);
        registry_lock();
        registry_release(device);
    }
    registry_unlock();
    return device != NULL;
}

static void set_started(ALCdevice *handle, bool is_started) {
    registry_lock();
    struct device *device = registry_device(handle, DEVICE_CAPTURE);
    if (device) device->capture->is_started = is_started;
    registry_unlock();
}

void alcCaptureStart(ALCdevice *device) {
    set_started(device, true);
}

void alcCaptureStop(ALCdevice *device) {
    set_started(device, false);
}

static void take(struct capture *capture, char *to, int frames) {
    const struct format *format = capture->format;
    while (frames > 0) {
        int count = MIN(frames, capture->capacity - capture->first);
        size_t samples = (size_t)count * format->channels;
        samples_encode(format->encoding, capture->ring + capture->first * format->channels, to,
                       samples);
        to += samples * encoding_bits(format->encoding) / 8;
        capture->first = (capture->first + count) % capture->capacity;
        capture->count -= count;
        frames -= count;
    }
}

void alcCaptureSamples(ALCdevice *handle, ALCvoid *samples, ALCsizei frames) {
    registry_lock();
    struct device *device = registry_device(handle, DEVICE_CAPTURE);
    if (device && (frames < 0 || frames > device->capture->count || (frames && !samples)))
        device->error = ALC_INVALID_VALUE;
    else if (device)
        take(device->capture, samples, frames);
    registry_unlock();
}
