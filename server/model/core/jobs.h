/* Jobs: slow work that runs on a worker thread and finishes on the control thread.
 *
 * A few jobs of each kind run at a time, and the next is that of the owner who has lately used the
 * least time. A job cannot be interrupted, so when those that run turn out to be long, another
 * worker is started for an owner who has none. No one waits for long behind another's work. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/list.h"

enum { JOBS_RUNNING_AN_OWNER = 2 };

/* The kinds never wait for each other. */
enum job_kind {
    JOB_REQUEST,    /* a load, say: it is done once, and a client waits for it */
    JOB_SIMULATION, /* its owner comes back for more, for as long as it lives */
    JOB_KINDS,
};

/* Put one inside the struct that holds the job's data. */
struct job {
    void (*run)(struct job *job);    /* on a worker */
    void (*finish)(struct job *job); /* then on the control thread; it may free the job */
    const void *owner;               /* a client, say: only ever compared */
    enum job_kind kind;

    struct link link;
};

/* The time that one owner's jobs have taken, and those that wait. */
struct job_account {
    const void *owner;
    enum job_kind kind;
    struct link link, waiting;
    int running;
    double used, used_at; /* seconds, fading since that time */
    bool was_long;        /* its last job */
};

struct jobs {
    struct workers *workers;
    int usual[JOB_KINDS]; /* how many run at once while they are short */
    int running[JOB_KINDS];
    size_t unfinished;
    struct link accounts;
    struct job_account spare_account; /* for any owner, when there is no memory for its own */
    bool held;                        /* no job is given to a worker: see jobs_run_here() */
};

/* False when out of memory or threads. */
bool jobs_start(struct jobs *jobs, uv_loop_t *loop);

/* Once every job has finished. Harmless for a zeroed struct. */
void jobs_stop(struct jobs *jobs);

void jobs_submit(struct jobs *jobs, struct job *job);

/* Whether every job has finished. */
bool jobs_are_idle(const struct jobs *jobs);

/* For a program that sets `held` in order to be repeatable: runs all jobs on the calling thread. */
void jobs_run_here(struct jobs *jobs);
