/* Follows a scene's meshes from one world to the next.
 *
 * Mapping the air again is dear, and a heap of tumbling crates changes no room. So the map hears at
 * once of a mesh that comes, goes, starts or stops, but of only a few that are under way. */
#pragma once

#include "acoustics/changes.h"

struct motions {
    struct changes all;
    struct changes mapped; /* those that the map of the air, and all built upon it, must follow */
};

/* What is remembered of the last world. Zeroed, there has been none. */
struct world_record {
    uint64_t version;
    vec3 origin;
    float meters_per_unit;
    uint32_t count;
    struct recorded_instance *instances;
    uint32_t ticks;
    bool has_movers; /* that have not yet come to rest */
};

/* Compares the world with the record, which then holds that world. */
void motions_find(struct motions *motions, struct world_record *record, const struct world *world);

/* Once in each tick: adds the meshes that have stopped, and those whose turn it is. */
void motions_catch_up(struct motions *motions, struct world_record *record, vec3 listener);

static inline void motions_add(struct motions *motions, const struct motions *more) {
    changes_add(&motions->all, &more->all);
    changes_add(&motions->mapped, &more->mapped);
}

void world_record_clear(struct world_record *record);
