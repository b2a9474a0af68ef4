#include "media/untrusted_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/clean_sample.h"
#include "platform/sandbox.h"

/* An index is far smaller than its file, but for a chain of Ogg links with no audio. */
enum { INDEX_SPARE_BYTES = 1 << 16, INDEX_BYTES_A_FILE_BYTE = 4 };

static struct untrusted_file *create(struct untrusted_file source, const char *name) {
    struct untrusted_file *file = malloc(sizeof *file);
    source.name = strdup(name);
    source.references = 1;
    if (file && source.name) return memcpy(file, &source, sizeof source);
    os_close(&source.descriptor);
    free(source.upload);
    free(source.name);
    free(file);
    return NULL;
}

struct untrusted_file *untrusted_file_from_descriptor(int descriptor, int64_t offset, int64_t size,
                                                      const char *name) {
    return create((struct untrusted_file){.descriptor = descriptor, .offset = offset, .size = size},
                  name);
}

struct untrusted_file *untrusted_file_from_memory(void *bytes, int64_t size, const char *name) {
    return create((struct untrusted_file){.descriptor = -1, .upload = bytes, .size = size}, name);
}

struct untrusted_file *untrusted_file_unrolled(struct untrusted_file *original) {
    struct untrusted_file *file =
        untrusted_file_from_descriptor(-1, original->offset, original->size, original->name);
    if (!file) return NULL;
    file->original = untrusted_file_retain(original);
    file->descriptor = original->descriptor;
    file->bytes = original->bytes;
    return file;
}

struct untrusted_file *untrusted_file_retain(struct untrusted_file *file) {
    file->references++;
    return file;
}

void untrusted_file_release(struct untrusted_file *file) {
    if (!file || --file->references > 0) return;
    if (file->original) {
        untrusted_file_release(file->original);
    } else {
        os_close(&file->descriptor);
        if (file->bytes) os_file_unmap(file->bytes, (size_t)file->size);
    }
    free(file->upload);
    free(file->index);
    free(file->markers);
    free(file->name);
    free(file);
}

/* ---- Taking samples ---- */

static struct samples *create_samples(const struct sound_format *format, struct fault *fault) {
    struct samples *samples = samples_create(format->frames, format->channels, format->rate);
    if (!samples) return (void)fail_no_memory(fault), NULL;
    samples->speakers = format->speakers;
    return samples;
}

/* The cleaning reads only the copy, which a decoder process cannot change. */
static void clean_copy(float *copy, int64_t count) {
    atomic_signal_fence(memory_order_seq_cst);
    clean_samples(copy, count);
}

static void take_frames(struct samples *samples, int64_t first, const float *shared,
                        int64_t frames) {
    int channels = samples->channels;
    for (int channel = 0; channel < channels; channel++) {
        float *plane = samples_plane(samples, channel) + first;
        if (channels == 1)
            memcpy(plane, shared, frames * sizeof *plane);
        else
            for (int64_t i = 0; i < frames; i++) plane[i] = shared[i * channels + channel];
        clean_copy(plane, frames);
    }
}

/* ---- Examining ---- */

static bool give_descriptor(struct untrusted_file *file, struct fault *fault) {
    if (!file->upload) return true;
    file->descriptor = os_sandbox_file_from_bytes(file->upload, (size_t)file->size);
    if (file->descriptor >= 0 && file->size)
        file->bytes = os_file_map(file->descriptor, (size_t)file->size);
    if (file->descriptor < 0 || (file->size && !file->bytes))
        return fault_from_errno(fault, errno, file->name), false;
    free(file->upload);
    file->upload = NULL;
    return true;
}

static bool is_possible(const struct sound_format *format) {
    return format->channels >= 1 && format->channels <= LAYOUT_MAX_CHANNELS &&
           format->rate >= SOUND_LOWEST_RATE && format->rate <= SOUND_HIGHEST_RATE &&
           (!format->speakers || __builtin_popcount(format->speakers) == format->channels) &&
           (!format->is_field || format->channels == FIELD_CHANNELS) &&
           format->frames <=
               (int64_t)SOUND_MOST_PARTS * SOUND_LONGEST_HOURS * 3600 * format->rate &&
           format->loop_start >= 0 && format->loop_start <= format->loop_end &&
           format->loop_end <= format->frames;
}

static bool take_index(struct untrusted_file *file, struct decoder_session *session,
                       const void *data, struct fault *fault) {
    size_t size = session->answer.data_bytes;
    if (size == 0 || size > DECODER_DATA_BYTES ||
        ((int64_t)size - INDEX_SPARE_BYTES) / INDEX_BYTES_A_FILE_BYTE > file->size)
        return decoder_session_reject(session, file->name, fault);
    if (!(file->index = malloc(size))) return fail_no_memory(fault);
    memcpy(file->index, data, size);
    file->index_bytes = size;
    return true;
}

static bool take_markers(struct untrusted_file *file, struct decoder_session *session,
                         const void *data, struct fault *fault) {
    const struct decoder_memory *memory = CONTAINER_OF(data, struct decoder_memory, data);
    size_t count = session->answer.marker_count;
    if (count > MARKERS_OF_A_FILE) return decoder_session_reject(session, file->name, fault);
    if (!count || file->original) return true;
    file->markers =
        markers_from_untrusted(memory->markers, count, file->format.frames, file->format.rate);
    return file->markers || fail_no_memory(fault);
}

bool untrusted_file_examine(struct untrusted_file *file, struct decoder_session *session,
                            int64_t most_samples, struct samples **short_samples,
                            struct fault *fault) {
    if (!give_descriptor(file, fault)) return false;
    const struct decoder_request request = {.task = DECODER_EXAMINE,
                                            .offset = file->offset,
                                            .size = file->size,
                                            .most_samples = most_samples,
                                            .unrolls_loop = file->original != NULL,
                                            .ambisonic = file->ambisonic,
                                            .decodes_short = short_samples != NULL};
    const void *data = decoder_session_run(session, &request, file->descriptor, file->name, fault);
    if (!data) return false;
    file->format = session->answer.format;
    if (!is_possible(&file->format)) return decoder_session_reject(session, file->name, fault);
    if (!take_markers(file, session, data, fault)) return false;
    if (!short_samples || !decoder_is_short(&file->format))
        return take_index(file, session, data, fault);
    if (!(*short_samples = create_samples(&file->format, fault))) return false;
    take_frames(*short_samples, 0, data, file->format.frames);
    return true;
}

/* ---- Reading ---- */

static bool is_open(const struct untrusted_reader *reader, const struct decoder_session *session) {
    return session->process && session->process->serial == reader->process_serial;
}

static enum decoder_outcome open_reader(struct untrusted_reader *reader,
                                        struct decoder_session *session, unsigned char *data,
                                        struct fault *fault) {
    if (is_open(reader, session)) return DECODER_DONE;
    const struct untrusted_file *file = reader->file;
    const struct decoder_request request = {.task = DECODER_OPEN,
                                            .offset = file->offset,
                                            .size = file->size,
                                            .file_id = (uintptr_t)file};
    memcpy(data, file->index, file->index_bytes);
    enum decoder_outcome outcome =
        decoder_session_ask(session, &request, file->descriptor, file->name, fault);
    if (outcome != DECODER_DONE) return outcome;
    reader->decoder = session->answer.decoder;
    reader->process_serial = session->process->serial;
    session->open_decoders++;
    return DECODER_DONE;
}

/* Returns the frames where they lie, in the shared memory. NULL with a fault. */
static const float *read_shared(struct untrusted_reader *reader, struct decoder_session *session,
                                int64_t first, int64_t frames, struct fault *fault) {
    for (unsigned char *data; (data = decoder_session_begin(session, fault));) {
        enum decoder_outcome outcome = open_reader(reader, session, data, fault);
        const struct decoder_request request = {.task = DECODER_READ,
                                                .size = reader->file->size,
                                                .decoder = reader->decoder,
                                                .first = first,
                                                .frames = frames};
        if (outcome == DECODER_DONE)
            outcome = decoder_session_ask(session, &request, -1, reader->file->name, fault);
        if (outcome != DECODER_TRY_AGAIN) return outcome == DECODER_DONE ? (float *)data : NULL;
    }
    return NULL;
}

bool untrusted_reader_read(struct untrusted_reader *reader, struct decoder_session *session,
                           int64_t first, float *out, int64_t frames, struct fault *fault) {
    const float *shared = read_shared(reader, session, first, frames, fault);
    if (!shared) return false;
    int64_t count = frames * reader->file->format.channels;
    memcpy(out, shared, count * sizeof *out);
    clean_copy(out, count);
    return true;
}

void untrusted_reader_close(struct untrusted_reader *reader, struct decoder_session *session) {
    const struct decoder_request request = {.task = DECODER_CLOSE, .decoder = reader->decoder};
    struct fault ignored; /* a process that fails keeps its count, and so is never used again */
    if (is_open(reader, session) &&
        decoder_session_ask(session, &request, -1, reader->file->name, &ignored) == DECODER_DONE)
        session->open_decoders--;
    reader->process_serial = 0;
}

struct samples *untrusted_file_load(struct untrusted_file *file, struct decoder_session *session,
                                    struct fault *fault) {
    struct untrusted_reader reader = {.file = file};
    struct samples *samples = create_samples(&file->format, fault);
    for (int64_t first = 0; samples && first < samples->frames; first += UNTRUSTED_READ_FRAMES) {
        int64_t count = MIN(samples->frames - first, UNTRUSTED_READ_FRAMES);
        const float *shared = decoder_session_is_wanted(session, file->name, fault)
                                  ? read_shared(&reader, session, first, count, fault)
                                  : NULL;
        if (shared) {
            take_frames(samples, first, shared, count);
        } else {
            samples_free(samples);
            samples = NULL;
        }
    }
    untrusted_reader_close(&reader, session);
    return samples;
}
