/* What the daemon's process needs of the system beyond libuv: its limits, its stderr, and ways to
 * end although a thread is stuck. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <uv.h>

/* Raises the limit on descriptors, tunes the allocator, and makes a broken pipe or a file that may
 * not grow an error of one write instead of the end of the process. */
void os_daemon_prepare(void);

/* How many files and sockets the process may have open. Another program can change it. */
int64_t os_descriptor_limit(void);

/* The process exits with success after this time, whatever its threads are doing. */
void os_exit_after(int milliseconds);

/* Gives up a thread that will never be joined. */
void os_thread_detach(const uv_thread_t *thread);

enum { OS_STDERR = 2 };

/* Makes stderr discard what is written to it. Returns a file that leads where stderr led. */
int os_divert_stderr(void);

/* Never blocks: bytes that a full pipe has no room for are dropped. */
void os_write_or_drop(int file, const void *bytes, size_t size);
