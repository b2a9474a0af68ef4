/* Spaces: the rooms, stretches of corridor and patches of open ground round the listener.
 *
 * Cells are grouped into a space until the openings to its neighbours are small beside its walls.
 * After a change only the new cells are grouped again, and a space that is much as it was keeps its
 * id, so what is known about it stays good. */
#pragma once

#include "acoustics/air.h"

enum { MAX_SPACES = 4096, NO_SPACE = 0 };

struct space {
    uint32_t id;      /* NO_SPACE if the slot is free. id % MAX_SPACES is the slot */
    uint32_t room;    /* the same in the spaces of one room; it may change in any grouping */
    float room_depth; /* the volume of that room, for each of its blocked links */
    struct bounds bounds;
    float volume;
    uint32_t wall_count, first_wall_count; /* blocked links: now, and when it got its id */
    uint32_t first_cell, cell_count;
};

/* Energy flows between compact spaces, in each of which it mixes at once; a large or winding room
 * is several of those. A probe names whole rooms. */
enum spaces_grain { SPACES_COMPACT, SPACES_WHOLE_ROOMS };

struct spaces {
    enum spaces_grain grain;
    vec3 center;               /* of the window */
    struct brick_range window; /* the bricks that are grouped, or are being surveyed for it */
    bool is_ready;             /* the spaces match the map */
    uint64_t air_version;
    uint32_t grouping; /* counts the times that cells were grouped */
    uint32_t reshapes; /* counts those in which a space began or ended */
    uint32_t moves;    /* and those of another window */
    uint32_t serial;
    uint32_t shifts;        /* counts those in which air passed from one room to another, */
    struct changes shifted; /* and where it last did */

    struct cell **cells; /* by space; good only while `is_ready` */
    int slot_count;      /* none after these is in use */
    struct space slots[MAX_SPACES];
};

/* NULL when out of memory. */
struct spaces *spaces_create(enum spaces_grain grain);
void spaces_destroy(struct spaces *spaces);

/* Surveys the air round the listener, as far as the run's rays go, and groups it once that is done.
 */
void spaces_follow(struct spaces *spaces, struct air *air, vec3 listener);

/* The same for a given box. */
void spaces_cover(struct spaces *spaces, struct air *air, const struct bounds *bounds);

/* NULL if no space has that id any more. */
static inline const struct space *spaces_find(const struct spaces *spaces, uint32_t id) {
    const struct space *space = &spaces->slots[id % MAX_SPACES];
    return id != NO_SPACE && space->id == id ? space : NULL;
}

static inline bool spaces_share_room(const struct spaces *spaces, uint32_t a, uint32_t b) {
    const struct space *first = spaces_find(spaces, a), *second = spaces_find(spaces, b);
    return first && second && first->room == second->room;
}

/* Adds where air has passed between spaces since `*shifts` was counted, and counts it anew. */
static inline void spaces_add_shifts(const struct spaces *spaces, uint32_t *shifts,
                                     struct changes *changes) {
    if (*shifts + 1 == spaces->shifts)
        changes_add(changes, &spaces->shifted);
    else if (*shifts != spaces->shifts)
        changes->everything = true;
    *shifts = spaces->shifts;
}

/* True if no air can join the two cells. */
static inline bool cells_are_apart(const struct cell *a, const struct cell *b) {
    return a->is_assigned && b->is_assigned && a->region != b->region &&
           (a->is_sealed || b->is_sealed);
}

static inline uint32_t cell_space(const struct cell *cell) {
    return cell && cell->is_assigned ? cell->space : NO_SPACE;
}
