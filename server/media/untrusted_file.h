/* A sound file as the daemon knows it: an open file that only decoder processes read, and what they
 * have said of it. Every number and sample that they return is copied and checked here.
 *
 * Once examined, the struct is read-only, and any threads may share it. A function that takes a
 * session blocks, and its fault names the file. All sessions for one file must have one owner. */
#pragma once

#include "dsp/samples.h"
#include "media/decoder_session.h"

struct untrusted_file {
    struct sound_format format;
    enum ambisonic ambisonic; /* what to ask for; set it before examining */
    struct markers *markers;  /* or NULL */
    char *name;
    int descriptor;
    void *upload;      /* of a file from memory, until examining moves it behind the descriptor */
    const void *bytes; /* and from then on, a view of the same bytes */
    int64_t offset, size;            /* the bytes that hold the sound */
    struct untrusted_file *original; /* of an unrolled file; it owns the bytes */
    void *index;                     /* sound_index.h */
    size_t index_bytes;
    _Atomic int references;
};

/* Each takes over the descriptor, or the memory from malloc(), even when it gives NULL for want of
 * memory. Neither reads anything. `name` is for messages, and is copied. */
struct untrusted_file *untrusted_file_from_descriptor(int descriptor, int64_t offset, int64_t size,
                                                      const char *name);
struct untrusted_file *untrusted_file_from_memory(void *bytes, int64_t size, const char *name);

/* The same bytes as an examined file, to be read with their loop unrolled (struct turn). */
struct untrusted_file *untrusted_file_unrolled(struct untrusted_file *original);

struct untrusted_file *untrusted_file_retain(struct untrusted_file *file);
void untrusted_file_release(struct untrusted_file *file);

/* Fills in the format; `most_samples` is as in struct examination. If `short_samples` is given and
 * the file is short, it is decoded in the same step, and cannot be read again. */
bool untrusted_file_examine(struct untrusted_file *file, struct decoder_session *session,
                            int64_t most_samples, struct samples **short_samples,
                            struct fault *fault);

/* Decodes a whole examined file. */
struct samples *untrusted_file_load(struct untrusted_file *file, struct decoder_session *session,
                                    struct fault *fault);

/* A decoder (decoder.h) in a session's process. It is opened by its first read, and again whenever
 * the process has been replaced. Fill in `file`, which must outlive it, and zero the rest. */
struct untrusted_reader {
    struct untrusted_file *file;
    uint64_t process_serial;
    uintptr_t decoder;
};

/* As decoder_read(), for at most UNTRUSTED_READ_FRAMES. */
enum { UNTRUSTED_READ_FRAMES = 1 << 15 };
bool untrusted_reader_read(struct untrusted_reader *reader, struct decoder_session *session,
                           int64_t first, float *out, int64_t frames, struct fault *fault);

/* Frees the decoder. The reader can be used again. */
void untrusted_reader_close(struct untrusted_reader *reader, struct decoder_session *session);
