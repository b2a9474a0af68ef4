/* A stream on ALSA. It reads and writes as plain players do, since that is what every plugin
 * supports; mapping the buffer is not. */
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <uv.h>

#include "base/numbers.h"
#include "device/pcm_linux.h"

enum { MOST_DESCRIPTORS = 32, WAIT_MS = 20, MOST_IDLE_TURNS = 4 };

/* ThreadSanitizer spins on locks of its own, so a real-time thread would starve their holder. */
#ifdef __SANITIZE_THREAD__
#define MAY_BE_REAL_TIME false
#else
#define MAY_BE_REAL_TIME true
#endif

struct stream {
    struct stream_request request;
    struct pcm pcm;
    uv_thread_t thread;
    bool has_thread;
    _Atomic bool stopping;

    /* Used only by the stream's thread. */
    bool after_gap;
    int idle_turns; /* since audio last moved */
    float samples[];
};

static bool plays(const struct stream *stream) {
    return stream->request.direction == DIRECTION_OUTPUT;
}

static int sleep_on_device(snd_pcm_t *handle) {
    if (snd_pcm_state(handle) == SND_PCM_STATE_PREPARED) return snd_pcm_start(handle);
    struct pollfd descriptors[MOST_DESCRIPTORS];
    unsigned short events;
    int count = snd_pcm_poll_descriptors(handle, descriptors, MOST_DESCRIPTORS);
    if (count < 0) return count;
    if (poll(descriptors, count, WAIT_MS) <= 0) return 0;
    return snd_pcm_poll_descriptors_revents(handle, descriptors, count, &events);
}

/* Waits for a device that could move no audio, or restarts it after a gap. False when the device is
 * gone. One that keeps waking with nothing to move is only looked at now and then. */
static bool recover(struct stream *stream, snd_pcm_sframes_t error) {
    snd_pcm_t *handle = stream->pcm.handle;
    if (stream->idle_turns < MOST_IDLE_TURNS)
        stream->idle_turns++;
    else
        uv_sleep(2);
    if (error >= 0 || error == -EAGAIN || error == -EINTR) error = sleep_on_device(handle);
    if (error != -EPIPE && error != -ESTRPIPE) return error >= 0;
    stream->after_gap = true;
    return snd_pcm_prepare(handle) >= 0;
}

/* Audio is mixed only once there is room for it, so that it is as fresh as can be. */
static bool await_period(struct stream *stream) {
    while (!stream->stopping) {
        snd_pcm_sframes_t ready = snd_pcm_avail(stream->pcm.handle);
        if (ready >= stream->pcm.period) return true;
        if (!recover(stream, ready)) break;
    }
    return false;
}

static bool move_period(struct stream *stream) {
    const struct pcm *pcm = &stream->pcm;
    for (snd_pcm_sframes_t done = 0; done < pcm->period;) {
        char *samples = (char *)stream->samples + snd_pcm_frames_to_bytes(pcm->handle, done);
        snd_pcm_sframes_t moved = plays(stream)
                                      ? snd_pcm_writei(pcm->handle, samples, pcm->period - done)
                                      : snd_pcm_readi(pcm->handle, samples, pcm->period - done);
        if (moved > 0)
            done += moved, stream->idle_turns = 0;
        else if (stream->stopping || !recover(stream, moved))
            return false;
    }
    return true;
}

/* Turns a period's floats into the device's integers, or back, in place. */
static void convert(struct stream *stream) {
    const struct pcm *pcm = &stream->pcm;
    if (pcm->format == SND_PCM_FORMAT_FLOAT) return;
    int bits = snd_pcm_format_width(pcm->format);
    size_t size = (size_t)snd_pcm_format_physical_width(pcm->format) / 8;
    size_t count = (size_t)pcm->period * pcm->setup.format.channels;
    double full = ldexp(1, bits - 1);
    uint8_t *bytes = (uint8_t *)stream->samples;
    for (size_t i = 0; plays(stream) && i < count; i++) {
        uint32_t value = (uint32_t)lrint(MAX(-full, MIN(stream->samples[i] * full, full - 1)));
        for (size_t byte = 0; byte < size; byte++) bytes[i * size + byte] = value >> 8 * byte;
    }
    for (size_t i = count; !plays(stream) && i--;) {
        uint32_t value = 0;
        for (size_t byte = size; byte--;) value = value << 8 | bytes[i * size + byte];
        stream->samples[i] = (float)(int32_t)(value << (32 - bits)) * 0x1p-31f;
    }
}

static bool exchange(struct stream *stream) {
    bool after_gap = stream->after_gap;
    stream->after_gap = false;
    if (!plays(stream)) convert(stream);
    bool goes_on = stream->request.exchange(stream->request.context, stream->samples,
                                            stream->samples, stream->pcm.period, after_gap);
    if (plays(stream)) convert(stream);
    return goes_on;
}

static void run(void *context) {
    struct stream *stream = context;
    /* Where the system does not grant the priority, the stream runs without it. An input has room
     * to be late, and any client may open one, so it must not rival the output. */
    if (plays(stream) && MAY_BE_REAL_TIME)
        pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){1});
    while (await_period(stream) && (plays(stream) ? exchange(stream) && move_period(stream)
                                                  : move_period(stream) && exchange(stream)))
        continue;
    stream->request.finished(stream->request.context);
}

struct stream *stream_open(const struct stream_request *request, struct stream_setup *setup,
                           struct fault *fault) {
    struct pcm pcm;
    int error = pcm_open(&pcm, request);
    if (error < 0) {
        fault_format(fault, FAULT_DEVICE, "%s",
                     error == -EBUSY                        ? "it is busy"
                     : error == -ENOENT || error == -ENODEV ? "it is not there"
                                                            : snd_strerror(error));
        return NULL;
    }
    size_t samples = (size_t)pcm.period * pcm.setup.format.channels;
    struct stream *stream = calloc(1, sizeof *stream + samples * sizeof(float));
    if (!stream) {
        snd_pcm_close(pcm.handle);
        return (void)fail_no_memory(fault), NULL;
    }
    stream->request = *request;
    stream->pcm = pcm;
    *setup = pcm.setup;
    return stream;
}

bool stream_start(struct stream *stream, struct fault *fault) {
    stream->stopping = false;
    int error = uv_thread_create(&stream->thread, run, stream);
    stream->has_thread = !error;
    return !error || fail(fault, FAULT_DEVICE, "no thread: %s", uv_strerror(error));
}

static void end_thread(struct stream *stream) {
    stream->stopping = true;
    if (stream->has_thread) uv_thread_join(&stream->thread);
    stream->has_thread = false;
}

/* A prepared device starts as soon as it is written to. */
void stream_stop(struct stream *stream) {
    end_thread(stream);
    snd_pcm_drop(stream->pcm.handle);
    snd_pcm_prepare(stream->pcm.handle);
}

/* A card says so in its state, and a sound server's plugin only when it is asked for events. */
bool stream_is_gone(const struct stream *stream) {
    snd_pcm_t *handle = stream->pcm.handle;
    struct pollfd descriptors[MOST_DESCRIPTORS] = {0};
    unsigned short events;
    int count = snd_pcm_poll_descriptors(handle, descriptors, MOST_DESCRIPTORS);
    return count < 0 || snd_pcm_poll_descriptors_revents(handle, descriptors, count, &events) < 0 ||
           snd_pcm_state(handle) == SND_PCM_STATE_DISCONNECTED;
}

/* The sound server moves its streams itself. */
bool stream_has_lost_default(const struct stream *stream) {
    (void)stream;
    return false;
}

void stream_close(struct stream *stream) {
    end_thread(stream);
    snd_pcm_close(stream->pcm.handle);
    free(stream);
}

void streams_finish(void) {
    snd_config_update_free_global();
}
