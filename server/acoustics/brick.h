/* A brick: a cube of 8 m of the map of the air (air.h).
 *
 * Its air is sampled at the points of a lattice, each linked to its six neighbours unless a surface
 * lies between. So a level may have any holes, overlaps and windings. Linked points are grouped
 * into cells of a few metres that are nearly convex, and passages join the cells. */
#pragma once

#include "acoustics/changes.h"
#include "base/heap.h"

enum { BRICK_SIDE = 16, BRICK_POINTS = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE, NO_CELL = 255 };

/* Metres between the points of the lattice. */
#define LATTICE_STEP 0.5f

/* Keeps the lattice off the round coordinates where walls stand. */
#define LATTICE_SHIFT ((vec3){0.2317f, 0.2633f, 0.2471f})

struct passage {
    struct cell *to;
    struct bounds bounds; /* of the middles of its links */
    vec3 point;           /* the middle of a link near its centre */
    vec3 facing;          /* the sum of its links' areas, each along its direction */
    float area;
};

struct cell {
    struct brick *brick;
    vec3 center; /* one of its points */
    struct bounds bounds;
    float volume, surface;
    uint16_t first_wall, wall_count;
    uint16_t first_passage, passage_count;

    /* Kept by spaces.c. */
    uint32_t space;   /* 0 for none; in a new cell, what was there before */
    bool is_assigned; /* `space` is its own */
    bool is_sealed;   /* all air that it is joined to has been grouped */
    uint32_t room;
    uint32_t other_space;  /* that some of a new cell's air was in, */
    uint16_t other_points; /* and how much was not in `space` */
    uint32_t region;       /* the same in cells that are joined by air */
    uint32_t cluster, grouping;

    /* Kept by routes.c. */
    struct heap_node waiting;
    struct route_step {
        uint32_t search;
        bool is_settled;
        float distance, anchor_distance; /* from the listener */
        vec3 entry, anchor;              /* where the route comes in, and its last corner */
        struct cell *from;
        vec3 through; /* the point of the passage from there */
    } route;
};

struct brick {
    int at[3]; /* in bricks */
    /* Bit k of [axis][v][u] is the link into point k of a row along the axis, where u counts along
     * the next axis and v along the one after. Bit BRICK_SIDE is the link out of the brick. */
    uint32_t blocked[3][BRICK_SIDE][BRICK_SIDE];
    uint32_t struck[3][BRICK_SIDE][BRICK_SIDE]; /* the same, without the links through cracks */
    uint8_t cell_of[BRICK_POINTS];
    struct cell *cells;
    int cell_count;
    uint16_t *walls; /* blocked links, by cell: 8 * point + 2 * axis + 1 if toward greater */

    struct passage *passages;
    bool is_linked;   /* its passages are up to date */
    bool is_enclosed; /* and none is missing for want of a neighbour */
    int rays;         /* that it took */
};

struct brick_workshop;

/* Scratch memory for making bricks. NULL when out of memory. */
struct brick_workshop *brick_workshop_create(void);
void brick_workshop_destroy(struct brick_workshop *workshop);

/* With its links, but no cells yet. Given the `old` brick of that place, it traces only the rows
 * that the changes touch. NULL when out of memory. */
struct brick *brick_survey(const struct world *world, const int at[3], const struct brick *old,
                           const struct changes *changes);
bool brick_find_cells(struct brick *brick, struct brick_workshop *workshop);
void brick_destroy(struct brick *brick);

/* Makes its passages. neighbours[2 * axis + 1] lies toward greater; any may be NULL. */
bool brick_link(struct brick *brick, struct brick *const neighbours[6],
                struct brick_workshop *workshop);

static inline vec3 lattice_position(int x, int y, int z) {
    return vec3_add_scaled(LATTICE_SHIFT, (vec3){x, y, z}, LATTICE_STEP);
}

static inline vec3 axis_vector(int axis) {
    return (vec3){axis == 0, axis == 1, axis == 2};
}

/* The index of a point is x + BRICK_SIDE * (y + BRICK_SIDE * z). */
static inline int point_stride(int axis) {
    return 1 << 4 * axis;
}

static inline int point_coordinate(int point, int axis) {
    return point >> 4 * axis & (BRICK_SIDE - 1);
}

static inline vec3 brick_position(const struct brick *brick, int point) {
    return lattice_position(brick->at[0] * BRICK_SIDE + point_coordinate(point, 0),
                            brick->at[1] * BRICK_SIDE + point_coordinate(point, 1),
                            brick->at[2] * BRICK_SIDE + point_coordinate(point, 2));
}

/* Holds all its links. */
static inline struct bounds brick_bounds(const struct brick *brick) {
    struct bounds points = {brick_position(brick, 0), brick_position(brick, BRICK_POINTS - 1)};
    return bounds_grown(&points, LATTICE_STEP);
}

static inline bool brick_is_blocked(const struct brick *brick, int point, int axis,
                                    bool toward_greater) {
    uint32_t row = brick->blocked[axis][point_coordinate(point, (axis + 2) % 3)]
                                 [point_coordinate(point, (axis + 1) % 3)];
    return row >> (point_coordinate(point, axis) + toward_greater) & 1;
}

/* NULL for a point that is shut in. */
static inline struct cell *brick_cell(const struct brick *brick, int point) {
    return brick->cell_of[point] == NO_CELL ? NULL : &brick->cells[brick->cell_of[point]];
}

static inline struct passage *cell_passages(const struct cell *cell) {
    return cell->brick->passages + cell->first_passage;
}
