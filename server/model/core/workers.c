#include "model/core/workers.h"

#include <stdlib.h>

#include "platform/clocks.h"

enum { MOST_WORKERS = 320 };

static void work(void *argument) {
    struct worker *worker = argument;
    for (uv_sem_wait(&worker->go); worker->run; uv_sem_wait(&worker->go)) {
        worker->run(worker->task);
        worker->ended_at = os_now();
        atomic_store(&worker->done, true);
        uv_async_send(&worker->all->finished);
    }
}

static bool add_worker(struct workers *workers) {
    struct worker *worker = workers->count < MOST_WORKERS ? calloc(1, sizeof *worker) : NULL;
    if (worker && uv_sem_init(&worker->go, 0) == 0) {
        worker->all = workers;
        if (uv_thread_create(&worker->thread, work, worker) == 0) {
            list_append(&workers->idle, &worker->link);
            workers->count++;
            return true;
        }
        uv_sem_destroy(&worker->go);
    }
    free(worker);
    return false;
}

static void on_finished(uv_async_t *finished) {
    const struct workers *workers = finished->data;
    workers->wake(workers->context);
}

static void on_alarm(uv_timer_t *alarm) {
    on_finished(&CONTAINER_OF(alarm, struct workers, alarm)->finished);
}

struct workers *workers_create(uv_loop_t *loop, void (*wake)(void *context), void *context) {
    struct workers *workers = malloc(sizeof *workers);
    if (!workers) return NULL;
    *workers = (struct workers){.wake = wake, .context = context, .open_handles = 2};
    if (uv_async_init(loop, &workers->finished, on_finished)) {
        free(workers);
        return NULL;
    }
    uv_timer_init(loop, &workers->alarm);
    workers->finished.data = workers->alarm.data = workers;
    list_init(&workers->busy);
    list_init(&workers->idle);
    if (add_worker(workers)) return workers;
    workers_destroy(workers);
    return NULL;
}

static void on_closed(uv_handle_t *handle) {
    struct workers *workers = handle->data;
    if (!--workers->open_handles) free(workers);
}

void workers_destroy(struct workers *workers) {
    LIST_EACH(link, &workers->idle) {
        struct worker *worker = CONTAINER_OF(link, struct worker, link);
        worker->run = NULL;
        uv_sem_post(&worker->go);
        uv_thread_join(&worker->thread);
        uv_sem_destroy(&worker->go);
        free(worker);
    }
    uv_close((uv_handle_t *)&workers->finished, on_closed);
    uv_close((uv_handle_t *)&workers->alarm, on_closed);
}

struct worker *workers_run(struct workers *workers, void (*run)(void *task), void *task) {
    if (list_is_empty(&workers->idle) && !add_worker(workers)) return NULL;
    struct worker *worker = CONTAINER_OF(workers->idle.previous, struct worker, link);
    list_remove(&worker->link);
    list_append(&workers->busy, &worker->link);
    worker->run = run;
    worker->task = task;
    worker->started_at = os_now();
    uv_sem_post(&worker->go);
    return worker;
}

struct worker *workers_collect(struct workers *workers) {
    LIST_EACH(link, &workers->busy) {
        struct worker *worker = CONTAINER_OF(link, struct worker, link);
        if (!atomic_exchange(&worker->done, false)) continue;
        list_remove(link);
        list_append(&workers->idle, link);
        return worker;
    }
    return NULL;
}

void workers_wake_within(struct workers *workers, int milliseconds) {
    if (!uv_is_active((uv_handle_t *)&workers->alarm))
        uv_timer_start(&workers->alarm, on_alarm, (uint64_t)milliseconds, 0);
}
