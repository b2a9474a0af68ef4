/* The audio of one recording, on its way from a ring to a file. With no file, the ring is large
 * enough for all of it.
 *
 * The mixer or a capture fills the ring. The file is a worker's: each job opens it if need be,
 * writes what has arrived, and closes it when there is no more to come. A take is never longer than
 * what arrived unbroken. */
#pragma once

#include "base/ring.h"
#include "media/file_writer.h"
#include "mix/command.h"

struct recorder {
    struct ring ring;
    struct output_capture output; /* its ring and its count of drops serve a capture too */
    char *path;                   /* NULL for memory */
    bool in_memory, overwrite;
    struct file_description description;
    _Atomic int64_t length; /* where it is to end; it can only come nearer */

    /* The worker's while a job runs. */
    struct file_writer *writer;
    int64_t frames, unbroken; /* written so far; known to come before any drop */
    float level;
    bool has_opened, has_ended;
    struct fault fault;
};

/* `path` is absolute, or NULL. On failure, only destroy it. */
bool recorder_init(struct recorder *recorder, const char *path, int rate, int channels,
                   int64_t length, struct fault *fault);
void recorder_destroy(struct recorder *recorder);

/* Ends it after what has arrived so far. */
void recorder_cut(struct recorder *recorder);

/* Whether it is worth a call of recorder_advance. */
bool recorder_has_work(const struct recorder *recorder);

/* For a file it blocks, and belongs on a worker. */
void recorder_advance(struct recorder *recorder);
