/* Loading a sound, and reading a pipe, for pinnactl's commands and for scripts. */
#pragma once

#include "common/session.h"
#include "protocol/writer.h"

/* The descriptor of this process that a path such as "-" names, or -1. The daemon could not open
 * it. */
int own_descriptor(const char *path);

/* Appends all that comes from such a descriptor. */
bool read_input(int input, struct wire_writer *bytes, struct fault *fault);

/* Waits until the file, or with "-" all of stdin, has loaded. */
pinna_status load_sound(struct session *session, const char *path,
                        const pinna_sound_options *options, pinna_sound *sound, pinna_error *error);
