/* A command on its way: applied when it arrives, or kept in a schedule until its frame.
 *
 * A voice keeps its own schedule, which ends with it; the scene keeps all others. A command holds
 * the objects that it names, so their memory outlasts it even when they have been freed. */
#pragma once

#include "mix/command.h"
#include "mix/mailbox.h"

struct command {
    struct message message;
    struct command *child, *sibling; /* in a schedule */
    uint64_t at, order;
    int offset; /* how many frames of the slice in hand come before `at` */

    struct mixer *mixer;
    struct mix_scene *scene;
    struct mix_voice *voice; /* if it has ended, the command is not applied */
    struct mix_emitter *emitter;
    struct mix_bus *bus, *other_bus;

    void (*apply)(struct command *command);  /* on the audio thread */
    void (*finish)(struct command *command); /* on the control thread, applied or not; optional */
};

/* A pairing heap, so that no order of times is slow. Commands for one frame keep their order. */
struct schedule {
    struct command *first;
};

/* ---- The control thread ---- */

/* A struct of `size` bytes that starts with a command; only that part is cleared. `scene` is
 * optional. NULL when out of memory. */
void *command_create(struct mixer *mixer, struct mix_scene *scene, size_t size,
                     void (*apply)(struct command *command));
void command_send(struct command *command, uint64_t at);

/* ---- The audio thread ---- */

/* The frame of the first command, or UINT64_MAX. */
static inline uint64_t schedule_next(const struct schedule *schedule) {
    return schedule->first ? schedule->first->at : UINT64_MAX;
}

/* Applies the commands up to and including frame `last`. */
void schedule_run(struct schedule *schedule, uint64_t last);
void schedule_cancel(struct schedule *schedule);
