/* A background thread, for code that does not link libuv. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct os_thread {
    void (*run)(void *argument);
    void *argument;
    uintptr_t handle;
};

/* The thread takes none of the process's signals. `thread` must stay in place until the join. */
bool os_thread_start(struct os_thread *thread, void (*run)(void *argument), void *argument);

/* Does nothing for a zeroed thread, or one that did not start. */
void os_thread_join(struct os_thread *thread);
