#include "mix/core/schedule.h"

#include "mix/core/mixer_state.h"

static struct command *meld(struct command *a, struct command *b) {
    if (!a || !b) return a ? a : b;
    bool a_is_first = a->at != b->at ? a->at < b->at : a->order < b->order;
    struct command *first = a_is_first ? a : b, *later = a_is_first ? b : a;
    later->sibling = first->child;
    first->child = later;
    return first;
}

/* Melds the first command's children in pairs, and then the pairs from last to first. */
struct command *schedule_pop(struct schedule *schedule) {
    struct command *first = schedule->first, *pairs = NULL;
    for (struct command *child = first->child, *rest; child; child = rest) {
        rest = child->sibling ? child->sibling->sibling : NULL;
        struct command *pair = meld(child, child->sibling);
        pair->sibling = pairs;
        pairs = pair;
    }
    schedule->first = first->child = first->sibling = NULL;
    for (struct command *rest; pairs; pairs = rest) {
        rest = pairs->sibling;
        schedule->first = meld(schedule->first, pairs);
    }
    return first;
}

void schedule_add(struct schedule *schedule, struct command *command) {
    schedule->first = meld(schedule->first, command);
}

void schedule_run(struct schedule *schedule, uint64_t last) {
    while (schedule->first && schedule->first->at <= last) {
        struct command *command = schedule_pop(schedule);
        uint64_t now = command->mixer->time;
        command->offset = command->at > now ? (int)(command->at - now) : 0;
        command->apply(command);
        mailbox_return(&command->mixer->mailbox, &command->message);
    }
}

void schedule_cancel(struct schedule *schedule) {
    while (schedule->first) {
        struct command *command = schedule_pop(schedule);
        mailbox_return(&command->mixer->mailbox, &command->message);
    }
}
