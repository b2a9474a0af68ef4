/* The file of a recording, made without harm to one that is there. These calls block, so they
 * belong on a worker. */
#pragma once

#include "media/file_writer.h"

struct new_file {
    struct file_writer *writer;
    struct atomic_file *replacement; /* NULL unless there is an old file */
};

/* An existing file is replaced only with `overwrite`. `path` must last until the file is closed. */
bool new_file_open(struct new_file *file, const char *path, bool overwrite,
                   const struct file_description *description, struct fault *fault);

/* `fault` is that of the writing so far, if any. With a fault, an old file stays as it was. */
void new_file_close(struct new_file *file, struct fault *fault);
