/* Tells whether two loads are of the same file with the same bytes, without reading them. */
#pragma once

#include <stdint.h>

struct file_identity {
    int64_t device, inode, size, modified, changed;
};

/* Call before reading the file. May sleep for a few milliseconds, so call it on a worker. */
struct file_identity file_identity_of(int descriptor);
