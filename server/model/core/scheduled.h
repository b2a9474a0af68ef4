/* Changes that wait for a time. The mixer is told of one at once, and keeps it until its frame. The
 * model keeps a copy here, and applies the copy when that frame has come, so that an object's
 * control half always holds what is heard. */
#pragma once

#include "base/heap.h"
#include "base/list.h"
#include "base/table.h"
#include "mix/command.h"
#include "protocol/table.h"

struct core;

/* One kind of change, such as that of a bus. */
struct change_class {
    const char *method;           /* that makes such a change */
    const struct wire_type *type; /* of its values: a struct */
    /* Gives the target's control half the keys that `values` names. */
    void (*apply)(void *target, const void *values);
};

struct scheduled_change {
    struct heap_node in_time;
    struct link in_target;
    struct change_target *target;
    uint64_t at;
    double quantum;                 /* or 0: see scheduled_await_beat() */
    struct change_receipt *receipt; /* until the mixer has found that boundary */
    float fade;
    bool fades_by_power;
    void *values;
    void *note; /* NULL, or more that `apply` needs: from malloc, and freed with the change */
};

struct scheduled_changes {
    struct heap by_time;
    struct table targets;
};

/* Whether a command for frame `at` would have to wait. */
bool scheduled_is_later(const struct core *core, uint64_t at);

/* Keeps a copy of `values`, of which the keys count that `change` names. NULL when out of
 * memory. */
struct scheduled_change *scheduled_add(struct core *core, const struct change_class *class,
                                       void *target, const void *values, const void *change,
                                       float fade, uint64_t at);

/* Makes a change wait, from its `at` on, for the boundary that the mixer will find. Send the
 * receipt with the change's command, or else return it. NULL when out of memory. */
struct command_receipt *scheduled_await_beat(struct core *core, struct scheduled_change *change,
                                             double quantum);

/* Forgets one change, or all of a target's. Harmless for NULL, and for a target with none. */
void scheduled_remove(struct core *core, struct scheduled_change *change);
void scheduled_cancel(struct core *core, const struct change_class *class, const void *target);

/* Lays the numbers and groups of the target's waiting changes over `values`, so that a further
 * change can build on those before it. */
void scheduled_overlay(const struct core *core, const struct change_class *class,
                       const void *target, void *values);

/* The target's waiting changes, by in_target, in the order of their calls. NULL for none. */
const struct link *scheduled_list(const struct core *core, const struct change_class *class,
                                  const void *target);

/* Applies the changes whose time has come. Not within a batch. */
void scheduled_apply_due(struct core *core);

/* For `apply`: the change that is being applied. */
const struct scheduled_change *scheduled_current(const struct core *core);

/* For `apply`: copies each key that `from` names, whole. */
void scheduled_copy_named(const struct wire_type *type, void *to, const void *from);

/* Once no target is left. */
void scheduled_destroy(struct scheduled_changes *scheduled);
