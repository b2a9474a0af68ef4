/* A command, and the schedule in which one waits for its frame.
 *
 * Each voice has a schedule, which ends with the voice; the scene's has all other commands. A
 * command keeps a reference to each object that it names, so their memory outlasts it even when
 * they have been freed. */
#pragma once

#include "mix/command.h"
#include "mix/core/mailbox.h"

struct command {
    struct message message;
    struct command *child, *sibling; /* in a schedule */
    uint64_t at, order;
    double quantum; /* of a voice's command that waits for a boundary: see voices/quantized.h */
    int offset;     /* how many frames of the current slice come before `at` */
    enum fade_curve fade_curve;

    struct mixer *mixer;
    struct mix_scene *scene;
    struct mix_voice *voice; /* if the voice has ended, the command is not applied */
    struct mix_emitter *emitter;
    struct mix_bus *bus;

    void (*apply)(struct command *command);  /* on the audio thread */
    void (*finish)(struct command *command); /* on the control thread, applied or not; optional */
};

/* A pairing heap, so that no order of times is slow. Commands for one frame keep their order. */
struct schedule {
    struct command *first;
};

/* The frame of the first command, or UINT64_MAX. */
static inline uint64_t schedule_next(const struct schedule *schedule) {
    return schedule->first ? schedule->first->at : UINT64_MAX;
}

void schedule_add(struct schedule *schedule, struct command *command);

/* Takes out the first command, of a schedule that has one. */
struct command *schedule_pop(struct schedule *schedule);

/* Applies the commands up to and including frame `last`. */
void schedule_run(struct schedule *schedule, uint64_t last);
void schedule_cancel(struct schedule *schedule);
