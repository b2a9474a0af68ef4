/* A file that is written apart, and replaces the old file only when it is complete. A crash or a
 * full disk then leaves the old one whole. These calls block, so they belong on a worker. */
#pragma once

#include "platform/files.h"
#include "protocol/fault.h"

struct atomic_file {
    const char *name;          /* as the user gave it, for messages */
    char target[OS_PATH_SIZE]; /* where the name is a link, the file that it leads to */
    char path[OS_PATH_SIZE + 64];
    int keeper; /* holds the file while it has no name; else -1, and it is at `path` */
    bool replaces;
};

/* Returns a descriptor for the caller to close, or -1. A file that is there must be an ordinary one
 * that may be written, and passes on its permissions; a new one may be private to this user. Where
 * the file system allows, the file has no name, so that not even a crash leaves it behind. */
int atomic_file_open(struct atomic_file *atomic, const char *name, bool is_private,
                     struct fault *fault);

/* The same, for another process to write: makes an empty file at `path`, which ends as `name` does.
 */
bool atomic_file_reserve(struct atomic_file *atomic, const char *name, struct fault *fault);

/* Call one of these for an atomic file that has opened. A failed commit discards it. */
bool atomic_file_commit(struct atomic_file *atomic, struct fault *fault);
void atomic_file_discard(struct atomic_file *atomic);
