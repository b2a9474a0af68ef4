/* A file that is written under another name, and takes its place only when it is good. A crash or
 * a full disk then leaves the old one whole. It blocks, so it belongs on a worker. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "protocol/fault.h"

struct atomic_file {
    const char *name;      /* as the user gave it, for messages */
    char target[PATH_MAX]; /* where the name is a link, the file that it leads to */
    char path[PATH_MAX + 64];
};

/* Returns a descriptor for the caller to close, or -1. A file that is there must be an ordinary one
 * that may be written, and passes on its permissions; a new one gets `mode`. */
int atomic_file_open(struct atomic_file *atomic, const char *name, mode_t mode,
                     struct fault *fault);

/* Call one of these for a draft that has opened. One that cannot be committed is discarded. */
bool atomic_file_commit(struct atomic_file *atomic, struct fault *fault);
void atomic_file_discard(struct atomic_file *atomic);
