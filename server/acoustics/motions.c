#include "acoustics/motions.h"

#include <stdlib.h>

/* A mesh is at rest after so many ticks with no move. So many that are under way get a turn in each
 * tick, and props may have one only once in so many ticks. */
enum { RESTING_TICKS = 3, TURNS = 2, PROPS_PERIOD = 20 };
/* A mesh that is under way, and not within so many metres, waits so many ticks for its turn. */
static const float NEARBY = 5;
enum { FAR_PERIOD = 3 };
/* Metres: a mesh that moves further than this between two worlds has leapt. */
static const float LEAP = 0.4f;
/* Metres: a mesh with no longer side than this is a prop, too small to be a door. */
static const float LARGEST_PROP = 1.2f;

struct recorded_instance {
    uint64_t id;
    struct affine map;
    struct bounds bounds;
    bool is_prop;
    int still_ticks;
    int lag;                  /* the ticks for which the map has been behind it, plus 1; or 0 */
    struct changed_box swept; /* all that it has passed through meanwhile */
};

static float step_between(const struct bounds *from, const struct bounds *to) {
    return MAX(vec3_distance(from->low, to->low), vec3_distance(from->high, to->high));
}

static void add_move(struct changes *changes, const struct bounds *from, const struct bounds *to) {
    if (step_between(from, to) > LEAP) {
        changes_add_box(changes, from, true);
        changes_add_box(changes, to, true);
    } else {
        struct bounds both = bounds_join(*from, to);
        changes_add_box(changes, &both, false);
    }
}

static void note_move(struct motions *motions, struct recorded_instance *known,
                      const struct instance *now) {
    add_move(&motions->all, &known->bounds, &now->bounds);
    if (known->still_ticks == RESTING_TICKS) {
        add_move(&motions->mapped, &known->bounds, &now->bounds);
    } else {
        if (!known->lag) known->lag = 1, known->swept = (struct changed_box){known->bounds, false};
        known->swept.bounds = bounds_join(known->swept.bounds, &now->bounds);
        known->swept.is_abrupt |= step_between(&known->bounds, &now->bounds) > LEAP;
    }
    known->still_ticks = 0;
    known->map = now->map, known->bounds = now->bounds;
}

static void note_coming_or_going(struct motions *motions, const struct recorded_instance *known) {
    changes_add_box(&motions->all, &known->bounds, true);
    changes_add_box(&motions->mapped, known->lag ? &known->swept.bounds : &known->bounds, true);
}

static struct recorded_instance first_record(const struct instance *instance) {
    float side = bounds_longest_side(&instance->mesh->bounds) * affine_stretch(&instance->map);
    return (struct recorded_instance){instance->mesh->id, instance->map, instance->bounds,
                                      .is_prop = side <= LARGEST_PROP,
                                      .still_ticks = RESTING_TICKS};
}

/* Both lists are in the order of their meshes' ids. */
static void compare(struct motions *motions, const struct world_record *record,
                    const struct world *world, struct recorded_instance *recorded) {
    uint32_t old = 0;
    for (uint32_t i = 0; i < world->instance_count; i++) {
        const struct instance *now = &world->instances[i];
        for (; old < record->count && record->instances[old].id < now->mesh->id; old++)
            note_coming_or_going(motions, &record->instances[old]);
        bool is_new = old == record->count || record->instances[old].id != now->mesh->id;
        recorded[i] = is_new ? first_record(now) : record->instances[old++];
        if (is_new)
            note_coming_or_going(motions, &recorded[i]);
        else if (!affine_equal(&recorded[i].map, &now->map))
            note_move(motions, &recorded[i], now);
    }
    for (; old < record->count; old++) note_coming_or_going(motions, &record->instances[old]);
}

void motions_find(struct motions *motions, struct world_record *record, const struct world *world) {
    *motions = (struct motions){0};
    if (record->instances && record->version == world->version) return;
    struct recorded_instance *recorded = calloc(world->instance_count + 1, sizeof *recorded);
    if (recorded && record->instances && record->meters_per_unit == world->meters_per_unit &&
        vec3_distance(record->origin, world->origin) == 0) {
        compare(motions, record, world, recorded);
    } else {
        motions->all.everything = motions->mapped.everything = true;
        for (uint32_t i = 0; recorded && i < world->instance_count; i++)
            recorded[i] = first_record(&world->instances[i]);
    }
    free(record->instances);
    *record = (struct world_record){
        world->version, world->origin, world->meters_per_unit, recorded ? world->instance_count : 0,
        recorded,       record->ticks, .has_movers = true};
}

/* A way round that was taken from the lagging map may run through the mesh, and must be checked. */
static void catch_up_with(struct motions *motions, struct recorded_instance *known) {
    changes_add_box(&motions->all, &known->swept.bounds, false);
    changes_add_box(&motions->mapped, &known->swept.bounds, known->swept.is_abrupt);
    known->lag = 0;
}

/* The one that looms largest and has waited longest, or NULL. */
static struct recorded_instance *next_in_turn(const struct world_record *record, vec3 listener) {
    struct recorded_instance *next = NULL;
    float most = 0;
    for (uint32_t i = 0; i < record->count; i++) {
        struct recorded_instance *known = &record->instances[i];
        if (!known->lag || (known->is_prop && record->ticks % PROPS_PERIOD)) continue;
        float distance = vec3_distance(listener, bounds_nearest(&known->bounds, listener));
        if (distance > NEARBY && !known->still_ticks && known->lag < FAR_PERIOD) continue;
        float urgency =
            (float)known->lag * bounds_longest_side(&known->bounds) / (distance + NEARBY);
        if (urgency > most) most = urgency, next = known;
    }
    return next;
}

void motions_catch_up(struct motions *motions, struct world_record *record, vec3 listener) {
    record->ticks++;
    for (int turn = 0; record->has_movers && turn < TURNS; turn++) {
        struct recorded_instance *next = next_in_turn(record, listener);
        if (next) catch_up_with(motions, next);
    }
    bool is_any_moving = false;
    for (uint32_t i = 0; record->has_movers && i < record->count; i++) {
        struct recorded_instance *known = &record->instances[i];
        known->still_ticks = MIN(known->still_ticks + 1, RESTING_TICKS);
        if (known->lag && known->still_ticks == RESTING_TICKS) catch_up_with(motions, known);
        known->lag += known->lag > 0;
        is_any_moving |= known->still_ticks < RESTING_TICKS;
    }
    record->has_movers = is_any_moving;
}

void world_record_clear(struct world_record *record) {
    free(record->instances);
    *record = (struct world_record){0};
}
