/* A recorder carries the audio of one recording from a ring buffer to a file. With no file, the
 * ring is large enough for all of the audio.
 *
 * The mixer or a capture fills the ring. The file belongs to a worker: each job opens it if need
 * be, writes what has arrived, and closes it when there is no more to come. A recording ends where
 * frames were first dropped, so it never has a gap. */
#pragma once

#include "base/ring.h"
#include "mix/command.h"
#include "model/devices/new_file.h"

struct recorder {
    struct ring ring;
    struct output_capture output; /* its ring and its count of drops serve a capture too */
    char *path;                   /* NULL for memory */
    bool in_memory, overwrite;
    struct file_description description;
    _Atomic int64_t length; /* in frames; it can only get shorter */

    /* The worker's while a job runs. */
    struct new_file file;
    int64_t frames, unbroken; /* written so far; known to come before any drop */
    float level;
    bool has_opened, has_ended;
    struct fault fault;
};

/* `path` is absolute, or NULL. After a failure, only recorder_destroy() may be called. */
bool recorder_init(struct recorder *recorder, const char *path, int rate, int channels,
                   int64_t length, struct fault *fault);
void recorder_destroy(struct recorder *recorder);

/* Ends the recording after what has arrived so far. */
void recorder_cut(struct recorder *recorder);

/* Whether it is worth a call of recorder_advance. */
bool recorder_has_work(const struct recorder *recorder);

/* Writes what has arrived. For a file this blocks, and belongs on a worker. */
void recorder_advance(struct recorder *recorder);
