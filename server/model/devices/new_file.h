/* Creates the file of a recording without harm to one that is there. This blocks, so it belongs on
 * a worker. */
#pragma once

#include "media/file_writer.h"

/* An existing file is replaced only with `overwrite`, and only once the new one has opened. */
struct file_writer *new_sound_file(const char *path, bool overwrite,
                                   const struct file_description *description, struct fault *fault);
