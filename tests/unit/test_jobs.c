/* The long jobs here end only when they are told to, so nothing depends on the machine's speed. */
#include "model/core/jobs.h"
#include "unit.h"

enum { HOGS = 12 };

struct trial {
    struct job job;
    uv_sem_t *release; /* that a long job waits for */
    bool finished;
};

static void run(struct job *job) {
    const struct trial *trial = CONTAINER_OF(job, struct trial, job);
    if (trial->release) uv_sem_wait(trial->release);
}

static void finish(struct job *job) {
    CONTAINER_OF(job, struct trial, job)->finished = true;
}

static void submit(struct jobs *jobs, struct trial *trial, const void *owner, enum job_kind kind,
                   uv_sem_t *release) {
    *trial = (struct trial){.job = {.run = run, .finish = finish, .owner = owner, .kind = kind},
                            .release = release};
    jobs_submit(jobs, &trial->job);
}

START_TEST(a_newcomers_job_finishes_while_long_ones_of_every_kind_run) {
    uv_loop_t loop;
    uv_sem_t release;
    struct jobs jobs;
    struct trial hogs[HOGS][3][JOB_KINDS], own;
    uv_loop_init(&loop);
    uv_sem_init(&release, 0);
    ck_assert(jobs_start(&jobs, &loop));
    for (int hog = 0; hog < HOGS; hog++)
        for (int i = 0; i < 3; i++)
            for (int kind = 0; kind < JOB_KINDS; kind++)
                submit(&jobs, &hogs[hog][i][kind], hogs[hog], kind, &release);

    for (int kind = 0; kind < JOB_KINDS; kind++) {
        submit(&jobs, &own, &own, kind, NULL);
        while (!own.finished) uv_run(&loop, UV_RUN_ONCE);
        ck_assert_int_le(jobs.running[kind], HOGS * JOBS_RUNNING_AN_OWNER);
    }

    ck_assert_uint_eq(jobs.unfinished, sizeof hogs / sizeof own);
    for (size_t i = 0; i < sizeof hogs / sizeof own; i++) uv_sem_post(&release);
    while (!jobs_are_idle(&jobs)) uv_run(&loop, UV_RUN_ONCE);
    jobs_stop(&jobs);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    uv_sem_destroy(&release);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_newcomers_job_finishes_while_long_ones_of_every_kind_run);
}
