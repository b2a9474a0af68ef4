/* What a client's path means, and whether that client may use it. Safe on any thread.
 * A relative path lies under the setting `sound_root`. A remote client reads only there. */
#pragma once

#include "platform/files.h"
#include "protocol/schema.h"

/* The absolute form of the path, which need not exist. Access is not checked. */
bool path_make_absolute(const struct wire_settings *settings, const char *path,
                        char absolute[OS_PATH_SIZE], struct fault *fault);

/* Opens a regular file for reading, and never blocks on one that is not. Returns its descriptor,
 * or -1 with a fault that names the path. */
int path_open(const struct wire_settings *settings, bool remote, const char *path,
              struct fault *fault);
