/* A file that a command writes. An old file of its name is replaced only by a whole new one. A pipe
 * or a device is written as it is. A function that fails has printed why. */
#pragma once

#include "base/atomic_file.h"

struct output_file {
    FILE *stream;
    const char *path;
    bool is_atomic, is_shown;
    struct atomic_file atomic;
};

bool output_file_open(struct output_file *file, const char *path);

/* Unless there is an old file, puts this one in place now, so that it outlives a crash. */
void output_file_show_early(struct output_file *file);

/* Closes the file and puts it in place, unless a write has failed. */
bool output_file_commit(struct output_file *file);
void output_file_discard(struct output_file *file);
