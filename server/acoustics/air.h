/* The map of the air: which places are joined, and by what passages.
 *
 * It is made of bricks (brick.h). A brick is surveyed when it is first needed, and again only if a
 * mesh moves within it. So the cost follows where the listener goes, not the size of the level. */
#pragma once

#include "acoustics/brick.h"
#include "acoustics/changes.h"
#include "acoustics/key_table.h"

enum { AIR_MAX_BRICKS = 2048 };

/* Bricks from `low` to `high`, both included. */
struct brick_range {
    int low[3], high[3];
};

struct air {
    const struct world *world;
    struct brick_range level; /* holds all geometry, with air on every side */
    int64_t rays_left;        /* that this run may spend on the map, and on what is built upon it */
    uint64_t version;         /* rises whenever cells are freed */

    struct key_table index;
    int count;
    struct brick *bricks[AIR_MAX_BRICKS];
    struct brick_workshop *workshop;
};

/* False with no geometry, or in a tangle that has no spaces to find. */
static inline bool air_can_map(const struct world *world) {
    const float coarsest = 4;
    return world->instance_count && world->coarseness <= coarsest;
}

/* NULL when out of memory. */
struct air *air_create(void);
void air_destroy(struct air *air);

/* Begins a run, and surveys the bricks that have changed. The world must outlive the run. */
void air_enter(struct air *air, const struct world *world, const struct changes *changes,
               int64_t rays);

/* Frees all bricks outside the range. */
void air_keep_only(struct air *air, const struct brick_range *range);

/* The bricks of the level that overlap a box. */
struct brick_range air_range(const struct air *air, const struct bounds *bounds);

static inline bool range_holds(const struct brick_range *range, const int at[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < range->low[axis] || at[axis] > range->high[axis]) return false;
    return true;
}

/* NULL if it has not been surveyed. */
struct brick *air_find(const struct air *air, const int at[3]);

/* Surveys it if need be. NULL outside the level, or with no rays or memory left. */
struct brick *air_need(struct air *air, const int at[3]);

/* Brings a brick's passages up to date, to the neighbours that have been surveyed. */
bool air_link(struct air *air, struct brick *brick);

/* The same, to all its neighbours. False if the run has no rays left to survey them. */
bool air_enclose(struct air *air, struct brick *brick);

/* The cell of the nearest point of the lattice, which may be behind a wall; or NULL. */
struct cell *air_guess(const struct air *air, vec3 point);

/* The cell that a point is in, or NULL. A point on a surface gives its normal, and any other 0. */
struct cell *air_locate(const struct air *air, vec3 point, vec3 normal);

/* The same for a source or a listener, which may be in a nook, or where nothing is surveyed yet.
 * Beyond the level, it is the cell at the level's edge. */
struct cell *air_place(struct air *air, vec3 point);
