/* Jobs: slow work that runs on libuv's worker threads and finishes on the control thread.
 *
 * Each owner has at most a few jobs running, and the rest wait in order, so that one client's loads
 * cannot take every worker. */
#pragma once

#include <uv.h>

#include "base/list.h"

enum { JOBS_WORKERS = 8, JOBS_RUNNING_AN_OWNER = 2 };

/* Put one inside the struct that holds the job's data. */
struct job {
    void (*run)(struct job *job);    /* on a worker */
    void (*finish)(struct job *job); /* then on the control thread; it may free the job */
    const void *owner;               /* a client, say: only ever compared */

    struct jobs *jobs;
    struct link link;
    uv_work_t work;
};

struct jobs {
    uv_loop_t *loop;
    struct link running, waiting;
};

/* Call while the loop is still empty. libuv would otherwise start the workers for the first job,
 * and abort if memory had run out by then. */
void jobs_start_workers(uv_loop_t *loop);

void jobs_init(struct jobs *jobs, uv_loop_t *loop);
void jobs_submit(struct jobs *jobs, struct job *job);

/* Whether every job has finished. */
bool jobs_are_idle(const struct jobs *jobs);
