#include "model/core/jobs.h"

#include <stdlib.h>

static void do_nothing(uv_work_t *work) {
    (void)work;
}

void jobs_start_workers(uv_loop_t *loop) {
    char count[8];
    snprintf(count, sizeof count, "%d", JOBS_WORKERS);
    uv_os_setenv("UV_THREADPOOL_SIZE", count);
    uv_work_t first;
    uv_queue_work(loop, &first, do_nothing, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
}

void jobs_init(struct jobs *jobs, uv_loop_t *loop) {
    jobs->loop = loop;
    list_init(&jobs->running);
    list_init(&jobs->waiting);
}

bool jobs_are_idle(const struct jobs *jobs) {
    return list_is_empty(&jobs->running);
}

static void run(uv_work_t *work) {
    struct job *job = CONTAINER_OF(work, struct job, work);
    job->run(job);
}

static void finish(uv_work_t *work, int status);

static void start(struct job *job) {
    list_append(&job->jobs->running, &job->link);
    uv_queue_work(job->jobs->loop, &job->work, run, finish);
}

static void finish(uv_work_t *work, int status) {
    (void)status;
    struct job *job = CONTAINER_OF(work, struct job, work);
    list_remove(&job->link);
    LIST_EACH(link, &job->jobs->waiting) {
        struct job *next = CONTAINER_OF(link, struct job, link);
        if (next->owner != job->owner) continue;
        list_remove(link);
        start(next);
        break;
    }
    job->finish(job);
}

void jobs_submit(struct jobs *jobs, struct job *job) {
    int running = 0;
    LIST_EACH(link, &jobs->running) {
        running += CONTAINER_OF(link, struct job, link)->owner == job->owner;
    }
    job->jobs = jobs;
    if (running < JOBS_RUNNING_AN_OWNER)
        start(job);
    else
        list_append(&jobs->waiting, &job->link);
}
