/* A lock between threads, for code that does not link libuv or needs a static lock.
 * A zeroed mutex is ready for use, and none needs destroying. */
#pragma once

#include <stdint.h>

struct os_mutex {
    uint64_t opaque[8];
};

void os_mutex_lock(struct os_mutex *mutex);
void os_mutex_unlock(struct os_mutex *mutex);
