#include "media/decoder_pool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "media/decoder_protocol.h"
#include "platform/alarm.h"
#include "platform/sandbox.h"

enum { MOST_IDLE = 16 };
#define IDLE_NS MILLISECONDS(1000)
#define SPARE_DELAY_NS                                                                             \
    MILLISECONDS(50) /* so that a start does not slow the load that caused it                      \
                      */
#define REAP_NS MILLISECONDS(2)

/* One thread, the keeper, starts and ends every process, because a sandbox lasts only as long as
 * the thread that started it. */
struct decoder_pool {
    struct decoder_limits limits;
    uv_thread_t keeper;
    struct os_alarm alarm; /* wakes the keeper */
    _Atomic uint64_t serials;

    uv_mutex_t lock; /* guards the rest */
    uv_cond_t started;
    struct link unused, idle, condemned; /* the longest idle comes first */
    size_t borrowers;                    /* that wait for an unused process */
    int64_t spare_due, keeper_due;
    uint64_t failed_starts;
    int start_error;
    bool stopping;
};

static struct pooled_process *process_of(struct link *link) {
    return CONTAINER_OF(link, struct pooled_process, link);
}

static void move_to(struct link *list, struct link *link) {
    list_remove(link);
    list_append(list, link);
}

static void condemn(struct decoder_pool *pool, struct pooled_process *process) {
    move_to(&pool->condemned, &process->link);
    os_alarm_ring(&pool->alarm);
}

/* ---- The keeper ---- */

static bool needs_process(const struct decoder_pool *pool) {
    size_t unused = list_length(&pool->unused);
    return unused < pool->borrowers || (unused == 0 && os_now_ns() >= pool->spare_due);
}

static void start_process(struct decoder_pool *pool) {
    uv_mutex_unlock(&pool->lock);
    struct pooled_process *process = calloc(1, sizeof *process);
    struct os_sandbox *sandbox =
        process ? os_sandbox_start(sizeof(struct decoder_memory), pool->limits.bytes) : NULL;
    int error = errno;
    uv_mutex_lock(&pool->lock);
    if (sandbox) {
        *process = (struct pooled_process){.sandbox = sandbox, .serial = ++pool->serials};
        list_append(&pool->unused, &process->link);
    } else {
        free(process);
        pool->start_error = error;
        pool->failed_starts++;
        pool->borrowers = 0;
        pool->spare_due = OS_ALARM_NEVER;
    }
    uv_cond_broadcast(&pool->started);
}

/* Returns when the next one will have been idle for too long. */
static int64_t condemn_idle(struct decoder_pool *pool) {
    size_t count = list_length(&pool->idle);
    LIST_EACH(link, &pool->idle) {
        int64_t until = process_of(link)->idle_until;
        if (count-- <= MOST_IDLE && until > os_now_ns()) return until;
        move_to(&pool->condemned, link);
    }
    return OS_ALARM_NEVER;
}

static void reap(struct link *dying) {
    LIST_EACH(link, dying) {
        if (!os_sandbox_end(process_of(link)->sandbox)) continue;
        list_remove(link);
        free(process_of(link));
    }
}

static void keep(void *context) {
    struct decoder_pool *pool = context;
    struct link dying;
    list_init(&dying);
    for (;;) {
        uv_mutex_lock(&pool->lock);
        while (!pool->stopping && needs_process(pool)) start_process(pool);
        int64_t due = condemn_idle(pool);
        if (list_is_empty(&pool->unused)) due = MIN(due, pool->spare_due);
        LIST_EACH(link, &pool->condemned) move_to(&dying, link);
        bool stopping = pool->stopping;
        if (stopping) LIST_EACH(link, &pool->unused) move_to(&dying, link);
        pool->keeper_due = due;
        uv_mutex_unlock(&pool->lock);

        reap(&dying);
        if (stopping && list_is_empty(&dying)) return;
        os_alarm_wait(&pool->alarm, list_is_empty(&dying) ? due : os_now_ns() + REAP_NS);
    }
}

/* ---- The pool ---- */

static bool start_keeper(struct decoder_pool *pool) {
    if (uv_mutex_init(&pool->lock) != 0) return false;
    if (uv_cond_init(&pool->started) == 0) {
        if (uv_thread_create(&pool->keeper, keep, pool) == 0) return true;
        uv_cond_destroy(&pool->started);
    }
    uv_mutex_destroy(&pool->lock);
    return false;
}

struct decoder_pool *decoder_pool_create(struct decoder_limits limits) {
    struct decoder_pool *pool = calloc(1, sizeof *pool);
    if (!pool) return NULL;
    pool->limits = limits;
    list_init(&pool->unused);
    list_init(&pool->idle);
    list_init(&pool->condemned);
    if (os_alarm_init(&pool->alarm)) {
        if (start_keeper(pool)) return pool;
        os_alarm_destroy(&pool->alarm);
    }
    free(pool);
    return NULL;
}

void decoder_pool_free(struct decoder_pool *pool) {
    if (!pool) return;
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    LIST_EACH(link, &pool->idle) move_to(&pool->condemned, link);
    uv_mutex_unlock(&pool->lock);
    os_alarm_ring(&pool->alarm);
    uv_thread_join(&pool->keeper);
    uv_cond_destroy(&pool->started);
    uv_mutex_destroy(&pool->lock);
    os_alarm_destroy(&pool->alarm);
    free(pool);
}

const struct decoder_limits *decoder_pool_limits(const struct decoder_pool *pool) {
    return &pool->limits;
}

uint64_t decoder_pool_add_owner(struct decoder_pool *pool) {
    return ++pool->serials;
}

void decoder_pool_remove_owner(struct decoder_pool *pool, uint64_t owner) {
    uv_mutex_lock(&pool->lock);
    LIST_EACH(link, &pool->idle) {
        if (process_of(link)->owner == owner) condemn(pool, process_of(link));
    }
    uv_mutex_unlock(&pool->lock);
}

/* ---- Lending ---- */

static void wake_keeper_by(struct decoder_pool *pool, int64_t time) {
    if (time >= pool->keeper_due) return;
    pool->keeper_due = time;
    os_alarm_ring(&pool->alarm);
}

/* The most recently used, so that the others expire. */
static struct pooled_process *find_idle(struct decoder_pool *pool, uint64_t owner) {
    for (struct link *link = pool->idle.previous; link != &pool->idle; link = link->previous)
        if (process_of(link)->owner == owner) return process_of(link);
    return NULL;
}

static struct pooled_process *await_unused(struct decoder_pool *pool, struct fault *fault) {
    uint64_t failed_starts = pool->failed_starts;
    if (list_is_empty(&pool->unused)) {
        pool->borrowers++;
        os_alarm_ring(&pool->alarm);
        while (list_is_empty(&pool->unused) && pool->failed_starts == failed_starts)
            uv_cond_wait(&pool->started, &pool->lock);
        if (pool->failed_starts == failed_starts) pool->borrowers--;
    }
    if (list_is_empty(&pool->unused)) {
        fault_format(fault, FAULT_LIMIT, "cannot start a decoder process: %s",
                     strerror(pool->start_error));
        return NULL;
    }
    pool->spare_due = os_now_ns() + SPARE_DELAY_NS;
    wake_keeper_by(pool, pool->borrowers ? 0 : pool->spare_due);
    return process_of(pool->unused.next);
}

struct pooled_process *decoder_pool_borrow(struct decoder_pool *pool, uint64_t owner,
                                           struct fault *fault) {
    uv_mutex_lock(&pool->lock);
    struct pooled_process *process = find_idle(pool, owner);
    if (!process) process = await_unused(pool, fault);
    if (process) {
        list_remove(&process->link);
        process->owner = owner;
    }
    uv_mutex_unlock(&pool->lock);
    return process;
}

void decoder_pool_give_back(struct decoder_pool *pool, struct pooled_process *process,
                            bool is_reusable) {
    uv_mutex_lock(&pool->lock);
    if (is_reusable && process->owner != DECODER_NO_OWNER) {
        process->idle_until = os_now_ns() + IDLE_NS;
        list_append(&pool->idle, &process->link);
        wake_keeper_by(pool, list_length(&pool->idle) > MOST_IDLE ? 0 : process->idle_until);
    } else {
        condemn(pool, process);
    }
    uv_mutex_unlock(&pool->lock);
}
