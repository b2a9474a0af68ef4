#include "model/scenes/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "mix/readback.h"
#include "model/core/core.h"
#include "model/core/registry.h"
#include "model/scenes/reverb_choice.h"
#include "model/scenes/scene.h"
#include "protocol/codec.h"

static struct snapshot *snapshot_at(const struct table_entry *entry) {
    return entry ? CONTAINER_OF(entry, struct snapshot, by_name) : NULL;
}

struct snapshot *snapshot_find(const struct scene *scene, const char *name, struct fault *fault) {
    struct snapshot *snapshot = snapshot_at(table_find(&scene->snapshots, name, strlen(name)));
    if (!snapshot && fault)
        fault_format(fault, FAULT_NOT_FOUND, "there is no snapshot \"%s\"", name);
    return snapshot;
}

struct snapshot *snapshot_next(const struct scene *scene, const struct snapshot *snapshot) {
    return snapshot_at(table_next(&scene->snapshots, snapshot ? &snapshot->by_name : NULL));
}

const struct wire_snapshot_part *snapshot_part_for(const struct snapshot *snapshot,
                                                   const struct bus *bus) {
    const struct wire_snapshot *definition = snapshot->definition;
    if (!bus) return &definition->scene.part;
    for (size_t i = 0; i < definition->buses.count; i++)
        if (definition->buses.items[i].has && !strcmp(definition->buses.items[i].key, bus->name))
            return &definition->buses.items[i].value;
    return NULL;
}

static struct snapshot_values values_of(const struct wire_snapshot_part *part) {
    return (struct snapshot_values){part->volume, part->pitch, part->lowpass, part->highpass};
}

struct snapshot_values snapshot_values_at(const struct wire_snapshot_part *part, float weight) {
    return snapshot_weigh(values_of(part), weight);
}

float snapshot_weight_now(const struct snapshot *snapshot) {
    return snapshot->fades ? snapshot_read_weight(snapshot->mix) : snapshot->weight;
}

float snapshots_gain(const struct scene *scene, const struct bus *bus) {
    float gain = bus_read(mix_scene_root(scene->mix)).snapshot_gain;
    for (; bus; bus = bus->parent) gain *= bus_read(bus->mix).snapshot_gain;
    return gain;
}

/* ---- Defining ---- */

bool snapshots_may_add(const struct scene *scene, int64_t count, struct fault *fault) {
    int64_t most = scene->core->settings->limits.snapshots;
    return (int64_t)table_count(&scene->snapshots) + count <= most ||
           fail(fault, FAULT_LIMIT, "a scene has at most %" PRId64 " snapshots (snapshots)", most);
}

/* With NAN for each value that is not given, by its own key or by a preset. */
static struct reverb_settings reverb_given(struct wire_reverb given) {
    const struct wire_type *type = &wire_reverb_type;
    if (given.has.preset) return reverb_choice_settings(&given);
    for (const struct wire_field *key = type->fields; key < type->fields + type->count; key++)
        if (key->type->kind == WIRE_TYPE_FLOAT && !wire_field_has(key, &given))
            *(float *)((char *)&given + key->offset) = NAN;
    struct reverb_settings reverb = reverb_choice_settings(&given);
    if (!given.has.decay && !given.has.room_size) reverb.decay = NAN;
    if (!given.has.treble_decay && !given.has.damping) reverb.detail.treble_decay = NAN;
    return reverb;
}

static struct snapshot_change *create_change(const struct snapshot *snapshot,
                                             const struct wire_snapshot *definition) {
    struct reverb_settings reverb = reverb_given(definition->scene.reverb);
    return snapshot_change_create(snapshot->mix, definition->buses.count + 1,
                                  definition->scene.has.reverb ? &reverb : NULL);
}

static void send_change(const struct snapshot *snapshot, struct snapshot_change *change,
                        float fade) {
    const struct wire_snapshot *definition = snapshot->definition;
    snapshot_change_add(change, mix_scene_root(snapshot->scene->mix),
                        values_of(&definition->scene.part));
    for (size_t i = 0; i < definition->buses.count; i++) {
        const struct bus *bus = bus_find(snapshot->scene, definition->buses.items[i].key, NULL);
        if (bus && definition->buses.items[i].has)
            snapshot_change_add(change, bus->mix, values_of(&definition->buses.items[i].value));
    }
    snapshot_change_send(change, fade);
}

/* It joins the scene when it gets its first definition. */
static struct snapshot *create(struct scene *scene, const char *name) {
    struct snapshot *snapshot = table_reserve(&scene->snapshots) ? malloc(sizeof *snapshot) : NULL;
    if (!snapshot) return NULL;
    *snapshot = (struct snapshot){.scene = scene, .mix = command_create_snapshot(scene->mix)};
    if (!snapshot->mix) return free(snapshot), NULL;
    snprintf(snapshot->name, sizeof snapshot->name, "%s", name);
    return snapshot;
}

bool snapshot_stage(struct scene *scene, const char *name, const struct wire_snapshot *definition,
                    struct staged_snapshot *staged, struct fault *fault) {
    struct snapshot *snapshot = snapshot_find(scene, name, NULL);
    if (!snapshot && !(snapshot = create(scene, name))) return fail_no_memory(fault);
    struct staged_snapshot made = {snapshot, wire_clone(&wire_snapshot_type, definition),
                                   create_change(snapshot, definition)};
    if (!made.definition || !made.change) return snapshot_discard(&made), fail_no_memory(fault);
    *staged = made;
    return true;
}

void snapshot_commit(const struct staged_snapshot *staged, const char *bank, float fade) {
    struct snapshot *snapshot = staged->snapshot;
    if (!snapshot->definition)
        table_add(&snapshot->scene->snapshots, &snapshot->by_name, snapshot->name,
                  strlen(snapshot->name));
    free(snapshot->definition);
    snapshot->definition = staged->definition;
    snapshot->bank = bank;
    send_change(snapshot, staged->change, fade);
}

void snapshot_discard(const struct staged_snapshot *staged) {
    snapshot_change_discard(staged->change);
    free(staged->definition);
    if (staged->snapshot && !staged->snapshot->definition) snapshot_free(staged->snapshot);
}

bool snapshot_define(struct scene *scene, const char *name, const struct wire_snapshot *definition,
                     struct fault *fault) {
    if (!*name) return fail(fault, FAULT_INVALID, "name must not be empty");
    for (size_t i = 0; i < definition->buses.count; i++)
        if (definition->buses.items[i].has &&
            !bus_find(scene, definition->buses.items[i].key, fault))
            return fault_prefix(fault, "buses"), false;
    struct staged_snapshot staged;
    if (!snapshots_may_add(scene, !snapshot_find(scene, name, NULL), fault) ||
        !snapshot_stage(scene, name, definition, &staged, fault))
        return false;
    snapshot_commit(&staged, NULL, 0);
    return true;
}

/* ---- The weight ---- */

static void apply_scheduled(void *target, const void *values) {
    struct snapshot *snapshot = target;
    snapshot->weight = ((const struct wire_snapshot_set *)values)->weight;
    snapshot->fades = true;
}

const struct change_class snapshot_change_class = {"snapshot.set", &wire_snapshot_set_type,
                                                   apply_scheduled};

bool snapshot_set(struct snapshot *snapshot, const struct wire_snapshot_set *change,
                  struct fault *fault) {
    struct core *core = snapshot->scene->core;
    if (!scene_may_schedule(snapshot->scene, AT_ONCE, 0, fault)) return false;
    uint64_t at = core_at(core, AT_ONCE);
    struct scheduled_change *scheduled = NULL;
    if (scheduled_is_later(core, at)) {
        const struct wire_snapshot_set weight = {
            .weight = change->weight, .has.weight = true, .named.weight = true};
        scheduled = scheduled_add(core, &snapshot_change_class, snapshot, &weight, &weight,
                                  change->fade, at);
        if (!scheduled) return fail_no_memory(fault);
    }
    if (!command_set_snapshot(snapshot->mix, change->weight, change->fade, at))
        return scheduled_remove(core, scheduled), fail_no_memory(fault);
    if (scheduled) return true;
    snapshot->weight = change->weight;
    snapshot->fades = change->fade > 0;
    return true;
}

/* ---- The ends of snapshots, and the lives of their buses ---- */

void snapshot_free(struct snapshot *snapshot) {
    if (snapshot->definition) table_remove(&snapshot->scene->snapshots, &snapshot->by_name);
    scheduled_cancel(snapshot->scene->core, &snapshot_change_class, snapshot);
    command_free_snapshot(snapshot->mix);
    free(snapshot->definition);
    free(snapshot);
}

void snapshots_forget_bank(struct scene *scene, const char *bank) {
    for (struct snapshot *snapshot = snapshot_next(scene, NULL), *next; snapshot; snapshot = next) {
        next = snapshot_next(scene, snapshot);
        if (snapshot->bank == bank) snapshot_free(snapshot);
    }
}

/* With no memory, a snapshot stays as it was, without the new bus. */
static void adopt_bus(struct module *module, struct bus *bus) {
    (void)module;
    for (const struct snapshot *snapshot = NULL;
         (snapshot = snapshot_next(bus->scene, snapshot));) {
        struct snapshot_change *change =
            snapshot_part_for(snapshot, bus) ? create_change(snapshot, snapshot->definition) : NULL;
        if (change) send_change(snapshot, change, 0);
    }
}

static void end_scene(struct module *module, struct scene *scene) {
    (void)module;
    for (struct snapshot *snapshot; (snapshot = snapshot_next(scene, NULL));)
        snapshot_free(snapshot);
    table_clear(&scene->snapshots);
}

bool snapshots_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {
        .bus_created = adopt_bus, .scene_ended = end_scene, .destroy = registry_free};
    return registry_of(core, &class) || fail_no_memory(fault);
}
