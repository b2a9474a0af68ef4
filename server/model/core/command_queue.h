/* The control thread's end of the road to the mixer.
 *
 * The command_*() functions of mix/command.h add to an open list. Once a loop turn the list is
 * published, and the mixer applies it whole at the start of a block. Lists are numbered, so the
 * model can ask whether a command has taken effect, and how far behind the mixer is. */
#pragma once

#include "base/list.h"
#include "mix/command.h"
#include "model/core/expiring_count.h"

struct command_queue {
    struct mixer *mixer;
    uint64_t published;            /* the number of the last list */
    struct expiring_count backlog; /* the work, in commands, that the mixer has yet to apply */
    size_t before_open_list;       /* outstanding commands that are not in the open list */
    struct link waiters;
};

void queue_init(struct command_queue *queue, struct mixer *mixer);

/* The number that the open list will have, for queue_has_applied(). */
static inline uint64_t queue_open_list(const struct command_queue *queue) {
    return queue->published + 1;
}

/* How many commands the open list holds. */
size_t queue_open_count(const struct command_queue *queue);

bool queue_has_applied(const struct command_queue *queue, uint64_t list);

/* For a command that costs the mixer as much as `commands` ordinary ones more. */
static inline void queue_add_work(struct command_queue *queue, size_t commands) {
    expiring_count_add(&queue->backlog, commands, queue_open_list(queue));
}

/* True while the mixer is so far behind that no new call should be run. */
bool queue_is_congested(const struct command_queue *queue);

void queue_publish(struct command_queue *queue);

/* Frees the commands that the mixer has sent back, and calls `ended` for each voice that it has let
 * go of. Call right after queue_publish(). */
void queue_collect(struct command_queue *queue, void (*ended)(const struct voice_end *end));

/* Embed one to hear when the mixer has applied every command so far. */
struct queue_waiter {
    void (*done)(struct queue_waiter *waiter);
    struct link link;
    uint64_t list;
};

void queue_wait(struct command_queue *queue, struct queue_waiter *waiter);

/* Calls the waiters of the lists up to number `applied`. */
void queue_serve_waiters(struct command_queue *queue, uint64_t applied);
