/* Writes a sound file, piece by piece. It blocks, so it belongs on a worker.
 *
 * The file is valid after every file_writer_write: if the daemon is killed or the disk fills,
 * what reached the disk still plays. One thread at a time may use a writer. */
#pragma once

#include <stdint.h>

#include "protocol/fault.h"

enum file_format {
    FILE_FORMAT_WAV,  /* 32-bit float, so nothing is lost or clipped; at most 4 GiB */
    FILE_FORMAT_FLAC, /* 24-bit */
    FILE_FORMAT_OGG,  /* Vorbis */
};

struct file_description {
    enum file_format format;
    int rate, channels;
    uint32_t speakers;            /* a WAV channel mask, or 0 for the usual one */
    int64_t loop_start, loop_end; /* frames, end excluded; both 0 for none */
};

struct file_writer;

/* Chooses by the path's ending (.wav, .flac, .ogg, .oga, in any case). Another one is `invalid`.
 * Call it before the file is created. */
bool file_format_from_path(const char *path, enum file_format *format, struct fault *fault);

/* Refuses, as `invalid`, a rate that the format's encoder cannot take. */
bool file_description_check(const struct file_description *description, struct fault *fault);

/* Takes over `descriptor` (an empty file, open for writing), even when it fails and gives NULL.
 * `name` is for messages, and is copied. */
struct file_writer *file_writer_open(int descriptor, const char *name,
                                     const struct file_description *description,
                                     struct fault *fault);

/* Appends interleaved frames, with channels in WAV order. After a failure the writer can only be
 * closed. */
bool file_writer_write(struct file_writer *writer, const float *pcm, int64_t frames,
                       struct fault *fault);

/* The frames that have been written. */
int64_t file_writer_frames(const struct file_writer *writer);

/* Finishes the file and frees the writer, whatever it returns. */
bool file_writer_close(struct file_writer *writer, struct fault *fault);
