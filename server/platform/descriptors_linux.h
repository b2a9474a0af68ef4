/* Keeps Pinna's descriptors off 0, 1 and 2. A game that has closed those would otherwise print into
 * one of them, or replace it when it opens its own log there. */
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "platform/files.h"

/* Takes a new descriptor, or -1, and returns its replacement. */
static inline int above_standard(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    os_close(&descriptor);
    return moved;
}
