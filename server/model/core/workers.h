/* The threads that run jobs. libuv's own pool has a fixed size, so a few long jobs would hold up
 * all others; these are started as they are needed, and kept. model/core/jobs.h decides what runs.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

#include "base/list.h"

struct worker {
    void (*run)(void *task); /* NULL tells the thread to end */
    void *task, *account;
    double started_at, ended_at; /* by os_now() */

    struct workers *all;
    struct link link;
    uv_thread_t thread;
    uv_sem_t go;
    _Atomic bool done;
};

struct workers {
    struct link busy, idle; /* the idle one that worked last comes last, and works next */
    int count;
    void (*wake)(void *context);
    void *context;
    uv_async_t finished;
    uv_timer_t alarm;
    int open_handles;
};

/* Starts one worker. `wake` is called on the loop when tasks are done. NULL on failure. */
struct workers *workers_create(uv_loop_t *loop, void (*wake)(void *context), void *context);

/* Once none is busy. */
void workers_destroy(struct workers *workers);

/* Gives a task to an idle worker, or to a new one. NULL if there can be no more. */
struct worker *workers_run(struct workers *workers, void (*run)(void *task), void *task);

/* A worker whose task is done, which is idle from now on; or NULL. */
struct worker *workers_collect(struct workers *workers);

/* Has `wake` called within so many milliseconds, even if no task is done by then. */
void workers_wake_within(struct workers *workers, int milliseconds);
