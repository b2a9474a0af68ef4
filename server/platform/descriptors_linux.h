/* Keeps Pinna's descriptors apart from those of the program around it. */
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/files.h"

/* Takes a new descriptor, or -1, and returns its replacement, which is not 0, 1 or 2. A game that
 * has closed those would otherwise print into it, or replace it when it opens its own log there. */
static inline int above_standard(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    os_close(&descriptor);
    return moved;
}

/* Has a child close every descriptor from `first` on. A bundle's glibc has no call for that. */
static inline void close_in_child(posix_spawn_file_actions_t *actions, int first) {
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(actions, first);
#else
    DIR *open = opendir("/proc/self/fd");
    for (const struct dirent *entry; open && (entry = readdir(open));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor >= first) posix_spawn_file_actions_addclose(actions, descriptor);
    }
    if (open) closedir(open);
#endif
}
