#include "model/core/jobs.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/workers.h"
#include "platform/clocks.h"

#define LONG_JOB_SECONDS 0.02
#define HALF_LIFE_SECONDS 1.0 /* of the time that an owner has used */
#define FORGOTTEN_SECONDS 2.0 /* an idle owner's account is dropped */

enum {
    USUAL_REQUESTS = 8,
    MOST_SIMULATIONS = 32, /* however long they are, so that they leave workers for requests */
    RECHECK_MILLISECONDS = 5,
};

static struct job_account *account_at(struct link *link) {
    return CONTAINER_OF(link, struct job_account, link);
}

static double recent_use(const struct job_account *account, double now) {
    return account->used * exp2((account->used_at - now) / HALF_LIFE_SECONDS);
}

static void open_account(struct jobs *jobs, struct job_account *account, const struct job *job) {
    *account = (struct job_account){.owner = job->owner, .kind = job->kind};
    list_init(&account->waiting);
    list_append(&jobs->accounts, &account->link);
}

static struct job_account *account_of(struct jobs *jobs, const struct job *job) {
    LIST_EACH(link, &jobs->accounts) {
        struct job_account *account = account_at(link);
        if (account->owner == job->owner && account->kind == job->kind) return account;
    }
    struct job_account *account = malloc(sizeof *account);
    if (!account) return &jobs->spare_account;
    open_account(jobs, account, job);
    return account;
}

/* Only a simulation's owner is remembered for long: those of requests come and go. */
static void close_idle_accounts(struct jobs *jobs, double now) {
    LIST_EACH(link, &jobs->accounts) {
        struct job_account *account = account_at(link);
        bool is_idle = !account->running && list_is_empty(&account->waiting);
        if (!is_idle || account == &jobs->spare_account ||
            (account->kind == JOB_SIMULATION && now - account->used_at < FORGOTTEN_SECONDS))
            continue;
        list_remove(link);
        free(account);
    }
}

/* How many jobs of a kind run, and have not yet turned out to be long. */
static int count_short(const struct jobs *jobs, enum job_kind kind, double now) {
    int count = 0;
    LIST_EACH(link, &jobs->workers->busy) {
        const struct worker *worker = CONTAINER_OF(link, struct worker, link);
        const struct job_account *account = worker->account;
        count += account->kind == kind && now - worker->started_at < LONG_JOB_SECONDS;
    }
    return count;
}

/* Whether the owner gets a worker even though the usual number are at work. */
static bool may_overtake(const struct jobs *jobs, const struct job_account *account) {
    return !account->running &&
           (account->kind == JOB_REQUEST ||
            (!account->was_long && jobs->running[JOB_SIMULATION] < MOST_SIMULATIONS));
}

/* The account whose job of this kind should start now, or NULL. */
static struct job_account *choose(struct jobs *jobs, enum job_kind kind, double now) {
    bool is_full = jobs->running[kind] >= jobs->usual[kind];
    struct job_account *best = NULL;
    LIST_EACH(link, &jobs->accounts) {
        struct job_account *account = account_at(link);
        if (account->kind != kind || list_is_empty(&account->waiting) ||
            account->running >= JOBS_RUNNING_AN_OWNER || (is_full && !may_overtake(jobs, account)))
            continue;
        if (!best || account->running < best->running ||
            (account->running == best->running && recent_use(account, now) < recent_use(best, now)))
            best = account;
    }
    if (!best || !is_full || count_short(jobs, kind, now) < jobs->usual[kind]) return best;
    workers_wake_within(jobs->workers, RECHECK_MILLISECONDS);
    return NULL;
}

static void run(void *task) {
    struct job *job = task;
    job->run(job);
}

/* With no worker to be had, the job waits for the next one that finishes. */
static bool start_first(struct jobs *jobs, struct job_account *account) {
    struct job *job = CONTAINER_OF(account->waiting.next, struct job, link);
    struct worker *worker = workers_run(jobs->workers, run, job);
    if (!worker) return false;
    list_remove(&job->link);
    worker->account = account;
    account->running++;
    jobs->running[account->kind]++;
    return true;
}

static void start_due(struct jobs *jobs) {
    double now = os_now();
    for (int kind = 0; !jobs->held && kind < JOB_KINDS; kind++)
        for (struct job_account *account; (account = choose(jobs, kind, now));)
            if (!start_first(jobs, account)) return;
}

static void charge(struct jobs *jobs, const struct worker *worker) {
    struct job_account *account = worker->account;
    double seconds = worker->ended_at - worker->started_at;
    account->used = recent_use(account, worker->ended_at) + seconds;
    account->used_at = worker->ended_at;
    account->was_long = seconds >= LONG_JOB_SECONDS;
    account->running--;
    jobs->running[account->kind]--;
}

/* Finishes no more jobs than were running, so that quick ones cannot keep the loop here. */
static void finish_done(void *context) {
    struct jobs *jobs = context;
    struct link done;
    list_init(&done);
    for (const struct worker *worker; (worker = workers_collect(jobs->workers));) {
        charge(jobs, worker);
        list_append(&done, &((struct job *)worker->task)->link);
    }
    start_due(jobs);
    LIST_EACH(link, &done) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        list_remove(link);
        jobs->unfinished--;
        job->finish(job);
    }
    close_idle_accounts(jobs, os_now());
}

bool jobs_start(struct jobs *jobs, uv_loop_t *loop) {
    /* Simulations leave half of the processors to the games. */
    int simulations = MAX(MIN((int)uv_available_parallelism() / 2, USUAL_REQUESTS), 2);
    *jobs =
        (struct jobs){.workers = workers_create(loop, finish_done, jobs),
                      .usual = {[JOB_REQUEST] = USUAL_REQUESTS, [JOB_SIMULATION] = simulations}};
    list_init(&jobs->accounts);
    open_account(jobs, &jobs->spare_account, &(struct job){0});
    return jobs->workers;
}

void jobs_stop(struct jobs *jobs) {
    if (!jobs->workers) return;
    close_idle_accounts(jobs, INFINITY);
    workers_destroy(jobs->workers);
}

void jobs_submit(struct jobs *jobs, struct job *job) {
    list_append(&account_of(jobs, job)->waiting, &job->link);
    jobs->unfinished++;
    start_due(jobs);
}

bool jobs_are_idle(const struct jobs *jobs) {
    return !jobs->unfinished;
}

void jobs_run_here(struct jobs *jobs) {
    for (struct link *link = &jobs->accounts; jobs->unfinished; link = link->next) {
        if (link == &jobs->accounts || list_is_empty(&account_at(link)->waiting)) continue;
        struct job *job = CONTAINER_OF(account_at(link)->waiting.next, struct job, link);
        list_remove(&job->link);
        job->run(job);
        jobs->unfinished--;
        job->finish(job);
    }
    close_idle_accounts(jobs, INFINITY);
}
