/* What tells the daemon to end from outside: a signal, or the closing of its lifeline, which is a
 * pipe or socket from the program that started it. Each function returns 0 or a libuv error. */
#pragma once

#include <stdbool.h>
#include <uv.h>

struct os_endings {
    int signal_descriptor;
    union uv_any_handle signals, lifeline;
};

/* Call before any thread starts. From now on SIGINT, SIGTERM and SIGHUP wait in a descriptor. No
 * handler runs, so a signal cannot interrupt the audio thread or be left with a library's thread.
 * An ignored SIGHUP, as under nohup, stays ignored. */
int os_endings_open(struct os_endings *endings);

/* The loop sets `*should_end` when the signal comes, or the lifeline's other end is closed. */
int os_endings_watch_signals(struct os_endings *endings, uv_loop_t *loop, bool *should_end);
int os_endings_watch_lifeline(struct os_endings *endings, uv_loop_t *loop, int lifeline,
                              bool *should_end);

void os_endings_close(struct os_endings *endings);
