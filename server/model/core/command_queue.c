#include "model/core/command_queue.h"

#include "base/numbers.h"

enum { MOST_BACKLOG = 8192 }; /* commands: about a millisecond of the audio thread's time */

void queue_init(struct command_queue *queue, struct mixer *mixer) {
    *queue = (struct command_queue){.mixer = mixer};
    list_init(&queue->waiters);
}

size_t queue_open_count(const struct command_queue *queue) {
    return commands_outstanding(queue->mixer) - queue->before_open_list;
}

bool queue_has_applied(const struct command_queue *queue, uint64_t list) {
    return commands_applied(queue->mixer) >= list;
}

bool queue_is_congested(const struct command_queue *queue) {
    return queue->backlog.count + queue_open_count(queue) > MOST_BACKLOG;
}

void queue_publish(struct command_queue *queue) {
    size_t count = queue_open_count(queue);
    queue->published = commands_publish(queue->mixer);
    queue->before_open_list += count;
    expiring_count_add(&queue->backlog, count, queue->published);
}

void queue_collect(struct command_queue *queue, void (*ended)(const struct voice_end *end)) {
    expiring_count_advance(&queue->backlog, commands_applied(queue->mixer));
    struct voice_end end;
    while (commands_collect(queue->mixer, &end)) ended(&end);
    queue->before_open_list = commands_outstanding(queue->mixer);
}

void queue_wait(struct command_queue *queue, struct queue_waiter *waiter) {
    waiter->list = queue_open_list(queue);
    list_append(&queue->waiters, &waiter->link);
}

void queue_serve_waiters(struct command_queue *queue, uint64_t applied) {
    LIST_EACH(link, &queue->waiters) {
        struct queue_waiter *waiter = CONTAINER_OF(link, struct queue_waiter, link);
        waiter->list = MIN(waiter->list, queue->published); /* its list may have been empty */
        if (waiter->list > applied) continue;
        list_remove(link);
        waiter->done(waiter);
    }
}
