#include "acoustics/changes.h"

#include <stdlib.h>

/* Metres: a mesh that moves further than this between two worlds has leapt. */
static const float LEAP = 0.4f;
/* Metres round a changed mesh, within which rays may have ended on it or set out from it. */
static const float MARGIN = 0.03f;

struct recorded_instance {
    uint64_t id;
    struct affine map;
    struct bounds bounds;
};

/* A box that is much like the new one grows to hold it; with no room left, the nearest does. */
static void keep_box(struct changes *changes, struct changed_box box) {
    for (struct changed_box *old = changes->boxes; old < changes->boxes + changes->count; old++) {
        struct bounds both = bounds_join(old->bounds, &box.bounds);
        if (vec3_distance(both.low, old->bounds.low) + vec3_distance(both.high, old->bounds.high) >
                LEAP ||
            vec3_distance(both.low, box.bounds.low) + vec3_distance(both.high, box.bounds.high) >
                LEAP)
            continue;
        *old = (struct changed_box){both, old->is_abrupt || box.is_abrupt};
        return;
    }
    if (changes->count < MAX_CHANGED_BOXES) {
        changes->boxes[changes->count++] = box;
        return;
    }
    struct changed_box *nearest = changes->boxes;
    float least = INFINITY;
    for (struct changed_box *old = changes->boxes; old < changes->boxes + changes->count; old++) {
        struct bounds both = bounds_join(old->bounds, &box.bounds);
        if (bounds_longest_side(&both) < least) least = bounds_longest_side(&both), nearest = old;
    }
    nearest->bounds = bounds_join(nearest->bounds, &box.bounds);
    nearest->is_abrupt |= box.is_abrupt;
}

void changes_add_box(struct changes *changes, const struct bounds *bounds, bool is_abrupt) {
    keep_box(changes, (struct changed_box){bounds_grown(bounds, MARGIN), is_abrupt});
}

static void add_move(struct changes *changes, const struct bounds *from, const struct bounds *to) {
    float moved = MAX(vec3_distance(from->low, to->low), vec3_distance(from->high, to->high));
    if (moved > LEAP) {
        changes_add_box(changes, from, true);
        changes_add_box(changes, to, true);
    } else {
        struct bounds both = bounds_join(*from, to);
        changes_add_box(changes, &both, false);
    }
}

/* Both lists are in the order of their meshes' ids. */
static void compare(struct changes *changes, const struct world_record *record,
                    const struct world *world) {
    const struct recorded_instance *old = record->instances, *old_end = old + record->count;
    for (uint32_t i = 0; i < world->instance_count; i++) {
        const struct instance *new = &world->instances[i];
        for (; old < old_end && old->id < new->mesh->id; old++)
            changes_add_box(changes, &old->bounds, true);
        if (old == old_end || old->id != new->mesh->id) {
            changes_add_box(changes, &new->bounds, true);
            continue;
        }
        if (!affine_equal(&old->map, &new->map)) add_move(changes, &old->bounds, &new->bounds);
        old++;
    }
    for (; old < old_end; old++) changes_add_box(changes, &old->bounds, true);
}

void changes_find(struct changes *changes, struct world_record *record, const struct world *world) {
    changes->count = 0;
    changes->everything = false;
    if (record->instances && record->version == world->version) return;
    changes->everything = !record->instances || record->meters_per_unit != world->meters_per_unit ||
                          vec3_distance(record->origin, world->origin) != 0;
    if (!changes->everything) compare(changes, record, world);

    world_record_clear(record);
    *record = (struct world_record){
        world->version, world->origin, world->meters_per_unit, world->instance_count,
        malloc((world->instance_count + 1) * sizeof *record->instances)};
    for (uint32_t i = 0; record->instances && i < world->instance_count; i++) {
        const struct instance *instance = &world->instances[i];
        record->instances[i] =
            (struct recorded_instance){instance->mesh->id, instance->map, instance->bounds};
    }
}

void changes_add(struct changes *changes, const struct changes *more) {
    changes->everything |= more->everything;
    for (int i = 0; i < more->count; i++) keep_box(changes, more->boxes[i]);
}

void world_record_clear(struct world_record *record) {
    free(record->instances);
    *record = (struct world_record){0};
}
