#include "model/core/scheduled.h"

#include <stdlib.h>
#include <string.h>

#include "model/core/core.h"
#include "protocol/codec.h"

struct target_key {
    const struct change_class *class;
    const void *object;
};

/* An object that has changes waiting. */
struct change_target {
    struct table_entry entry;
    struct target_key key;
    struct link changes;
    void *latest;      /* each key's last scheduled value */
    uint32_t counts[]; /* for each key, the waiting changes that name it */
};

static struct change_target *find_target(const struct core *core, struct target_key key) {
    struct table_entry *entry = table_find(&core->scheduled.targets, &key, sizeof key);
    return entry ? CONTAINER_OF(entry, struct change_target, entry) : NULL;
}

static struct change_target *provide_target(struct core *core, struct target_key key) {
    struct change_target *target = find_target(core, key);
    if (target || !table_reserve(&core->scheduled.targets)) return target;
    const struct wire_type *type = key.class->type;
    target = calloc(1, sizeof *target + type->count * sizeof *target->counts);
    if (target) target->latest = malloc(type->size);
    if (!target || !target->latest) return free(target), NULL;
    target->key = key;
    list_init(&target->changes);
    table_add(&core->scheduled.targets, &target->entry, &target->key, sizeof key);
    return target;
}

static bool is_named(const struct wire_field *field, const void *values) {
    return ((const bool *)values)[field->named_offset];
}

static void copy_key(const struct wire_field *field, char *to, const char *from) {
    memcpy(to + field->offset, from + field->offset, field->type->size);
    to[field->has_offset] = from[field->has_offset];
    to[field->named_offset] = true;
}

void scheduled_copy_named(const struct wire_type *type, void *to, const void *from) {
    for (size_t i = 0; i < type->count; i++)
        if (is_named(&type->fields[i], from)) copy_key(&type->fields[i], to, from);
}

bool scheduled_is_later(const struct core *core, uint64_t at) {
    return at != AT_ONCE && at > core_time(core);
}

struct scheduled_change *scheduled_add(struct core *core, const struct change_class *class,
                                       void *target, const void *values, const void *change,
                                       float fade, uint64_t at) {
    const struct wire_type *type = class->type;
    struct scheduled_change *added = malloc(sizeof *added);
    bool *copy = wire_clone(type, values);
    struct change_target *own = added && copy && heap_reserve(&core->scheduled.by_time, 1)
                                    ? provide_target(core, (struct target_key){class, target})
                                    : NULL;
    if (!own) return free(added), free(copy), NULL;
    for (size_t i = 0; i < type->count; i++) {
        copy[type->fields[i].named_offset] = is_named(&type->fields[i], change);
        own->counts[i] += is_named(&type->fields[i], change);
    }
    scheduled_copy_named(type, own->latest, copy);
    *added = (struct scheduled_change){.target = own, .at = at, .fade = fade, .values = copy};
    added->fades_by_power = commands_fade_curve(core->mixer) == FADE_EQUAL_POWER;
    list_append(&own->changes, &added->in_target);
    heap_add(&core->scheduled.by_time, &added->in_time, at);
    return added;
}

struct change_receipt {
    struct command_receipt receipt;
    struct core *core;
    struct scheduled_change *change; /* NULL once that has been removed */
};

static void learn_time(struct command_receipt *returned, uint64_t time) {
    struct change_receipt *receipt = CONTAINER_OF(returned, struct change_receipt, receipt);
    if (receipt->change) {
        receipt->change->receipt = NULL;
        heap_set_key(&receipt->core->scheduled.by_time, &receipt->change->in_time, time);
    }
    free(receipt);
}

struct command_receipt *scheduled_await_beat(struct core *core, struct scheduled_change *change,
                                             double quantum) {
    change->receipt = malloc(sizeof *change->receipt);
    if (!change->receipt) return NULL;
    *change->receipt = (struct change_receipt){{learn_time}, core, change};
    change->quantum = quantum;
    heap_set_key(&core->scheduled.by_time, &change->in_time, UINT64_MAX);
    return &change->receipt->receipt;
}

void scheduled_remove(struct core *core, struct scheduled_change *change) {
    if (!change) return;
    struct change_target *target = change->target;
    const struct wire_type *type = target->key.class->type;
    for (size_t i = 0; i < type->count; i++)
        target->counts[i] -= is_named(&type->fields[i], change->values);
    heap_remove(&core->scheduled.by_time, &change->in_time);
    list_remove(&change->in_target);
    if (change->receipt) change->receipt->change = NULL;
    free(change->values);
    free(change->note);
    free(change);
    if (!list_is_empty(&target->changes)) return;
    table_remove(&core->scheduled.targets, &target->entry);
    free(target->latest);
    free(target);
}

const struct link *scheduled_list(const struct core *core, const struct change_class *class,
                                  const void *target) {
    const struct change_target *own = find_target(core, (struct target_key){class, target});
    return own ? &own->changes : NULL;
}

void scheduled_cancel(struct core *core, const struct change_class *class, const void *target) {
    for (const struct link *changes; (changes = scheduled_list(core, class, target));)
        scheduled_remove(core, CONTAINER_OF(changes->next, struct scheduled_change, in_target));
}

/* The other kinds point to memory, or name an object, that may be gone. */
static bool stands_alone(enum wire_type_kind kind) {
    return kind == WIRE_TYPE_FLOAT || kind == WIRE_TYPE_DOUBLE || kind == WIRE_TYPE_VECTOR ||
           kind == WIRE_TYPE_ENUM || kind == WIRE_TYPE_STRUCT;
}

void scheduled_overlay(const struct core *core, const struct change_class *class,
                       const void *target, void *values) {
    const struct change_target *own = find_target(core, (struct target_key){class, target});
    for (size_t i = 0; own && i < class->type->count; i++) {
        const struct wire_field *field = &class->type->fields[i];
        if (own->counts[i] && stands_alone(field->type->kind)) copy_key(field, values, own->latest);
    }
}

const struct scheduled_change *scheduled_current(const struct core *core) {
    return CONTAINER_OF(core->scheduled.by_time.entries[0].node, struct scheduled_change, in_time);
}

void scheduled_apply_due(struct core *core) {
    const struct heap *by_time = &core->scheduled.by_time;
    while (by_time->count && by_time->entries[0].key <= mixer_time(core->mixer)) {
        struct scheduled_change *change =
            CONTAINER_OF(by_time->entries[0].node, struct scheduled_change, in_time);
        struct target_key key = change->target->key;
        key.class->apply((void *)key.object, change->values);
        scheduled_remove(core, change);
    }
}

void scheduled_destroy(struct scheduled_changes *scheduled) {
    heap_destroy(&scheduled->by_time);
    table_clear(&scheduled->targets);
}
