#include "model/devices/recorder.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum {
    RING_SECONDS = 8, /* that a disk may stall */
    RING_MOST_BYTES = 16 << 20,
    ADVANCES_A_SECOND = 10,
    CHUNK_SAMPLES = 16384,
};

bool recorder_init(struct recorder *recorder, const char *path, int rate, int channels,
                   int64_t length, struct fault *fault) {
    size_t frame_bytes = sizeof(float) * channels, capacity = length;
    recorder->description = (struct file_description){.rate = rate, .channels = channels};
    recorder->length = length;
    recorder->in_memory = !path;
    recorder->output.ring = &recorder->ring;
    if (path) {
        if (!file_format_from_path(path, &recorder->description.format, fault)) return false;
        recorder->path = strdup(path);
        if (!recorder->path) return fail_no_memory(fault);
        capacity = MIN((size_t)RING_SECONDS * rate, RING_MOST_BYTES / frame_bytes);
    }
    recorder->unbroken = (int64_t)capacity;
    return ring_init(&recorder->ring, frame_bytes, capacity) || fail_no_memory(fault);
}

void recorder_destroy(struct recorder *recorder) {
    ring_destroy(&recorder->ring);
    free(recorder->path);
    recorder->ring.items = recorder->path = NULL;
}

static int64_t arrived(const struct recorder *recorder) {
    return (int64_t)recorder->ring.written;
}

void recorder_cut(struct recorder *recorder) {
    int64_t frames = arrived(recorder);
    if (frames < recorder->length) recorder->length = frames;
}

bool recorder_has_work(const struct recorder *recorder) {
    if (recorder->has_ended) return false;
    return !recorder->has_opened || arrived(recorder) >= recorder->length ||
           recorder->output.dropped ||
           arrived(recorder) - recorder->frames >= recorder->description.rate / ADVANCES_A_SECOND;
}

static void measure(struct recorder *recorder, const float *pcm, int64_t frames) {
    for (int64_t index = 0; index < frames * recorder->description.channels; index++)
        recorder->level = MAX(recorder->level, fabsf(pcm[index]));
}

static bool write_up_to(struct recorder *recorder, int64_t end) {
    float chunk[CHUNK_SAMPLES];
    while (recorder->frames < end) {
        int64_t count = MIN(end - recorder->frames, CHUNK_SAMPLES / recorder->description.channels);
        ring_read(&recorder->ring, chunk, count);
        measure(recorder, chunk, count);
        bool written = file_writer_write(recorder->file.writer, chunk, count, &recorder->fault);
        recorder->frames = file_writer_frames(recorder->file.writer);
        if (!written) return false;
    }
    return true;
}

/* False when there is no more to write. */
static bool write_arrivals(struct recorder *recorder) {
    /* Frames are dropped only when the ring is full. So if none has been dropped yet, one whole
     * ring from here on is unbroken. */
    int64_t end = arrived(recorder);
    bool dropped = recorder->output.dropped;
    if (dropped)
        end = recorder->unbroken;
    else
        recorder->unbroken = recorder->frames + (int64_t)recorder->ring.capacity;
    int64_t length = recorder->length;
    if (!write_up_to(recorder, MIN(end, length)) || recorder->frames >= length) return false;
    return !dropped || fail(&recorder->fault, FAULT_IO,
                            "%s: samples were dropped: the disk is too slow", recorder->path);
}

static void advance_file(struct recorder *recorder) {
    if (!recorder->has_opened) {
        recorder->has_opened = new_file_open(&recorder->file, recorder->path, recorder->overwrite,
                                             &recorder->description, &recorder->fault);
        recorder->has_ended = !recorder->has_opened;
    } else if (!write_arrivals(recorder)) {
        new_file_close(&recorder->file, &recorder->fault);
        recorder->has_ended = true;
    }
}

static void advance_memory(struct recorder *recorder) {
    int64_t end = arrived(recorder), length = recorder->length;
    end = MIN(end, length);
    measure(recorder,
            (const float *)(recorder->ring.items + recorder->frames * recorder->ring.item_size),
            end - recorder->frames);
    recorder->frames = end;
    recorder->has_opened = true;
    recorder->has_ended = end == length;
}

void recorder_advance(struct recorder *recorder) {
    recorder->level = 0;
    if (!recorder->in_memory)
        advance_file(recorder);
    else
        advance_memory(recorder);
}
