/* Which links of a brick's lattice are blocked. One ray runs along each row of links. */
#include <stdlib.h>

#include "acoustics/brick.h"

/* Metres to each side of a link that passes near an edge, which must be clear too. That is what
 * tells a doorway from a crack. */
static const float CLEARANCE = 0.012f;

static vec3 row_start(const struct brick *brick, int axis, int u, int v) {
    int point = u * point_stride((axis + 1) % 3) + v * point_stride((axis + 2) % 3);
    return vec3_add_scaled(brick_position(brick, point), axis_vector(axis), -LATTICE_STEP);
}

/* Of the links from `first` to `last`. */
static uint32_t trace_row(struct brick *brick, const struct world *world, vec3 start, int axis,
                          int first, int last) {
    uint32_t blocked = 0;
    for (int link = first; link <= last; link++) {
        struct ray ray = {vec3_add_scaled(start, axis_vector(axis), link * LATTICE_STEP),
                          axis_vector(axis), (last + 1 - link) * LATTICE_STEP};
        float distance = world_free_distance(world, ray.origin, ray.direction, ray.length);
        brick->rays++;
        if (distance >= ray.length) break;
        link += (int)(distance / LATTICE_STEP);
        blocked |= 1u << link;
    }
    return blocked;
}

/* The open links of a row that have a blocked one beside them. */
static uint32_t near_edges(uint32_t rows[BRICK_SIDE][BRICK_SIDE], int u, int v) {
    uint32_t beside = rows[v][MAX(u - 1, 0)] | rows[v][MIN(u + 1, BRICK_SIDE - 1)] |
                      rows[MAX(v - 1, 0)][u] | rows[MIN(v + 1, BRICK_SIDE - 1)][u];
    return beside & ~rows[v][u];
}

static uint32_t find_cracks(struct brick *brick, const struct world *world, vec3 start, int axis,
                            uint32_t doubtful) {
    vec3 aside = vec3_add_scaled(axis_vector((axis + 1) % 3), axis_vector((axis + 2) % 3), 0.62f);
    int first = __builtin_ctz(doubtful), last = 31 - __builtin_clz(doubtful);
    uint32_t blocked = 0;
    for (int side = -1; side <= 1; side += 2)
        blocked |= trace_row(brick, world, vec3_add_scaled(start, aside, side * CLEARANCE), axis,
                             first, last);
    return blocked & doubtful;
}

struct survey {
    const struct world *world;
    const struct brick *old; /* or NULL */
    const struct changes *changes;
};

static bool is_stale(const struct survey *survey, vec3 start, int axis, float reach) {
    if (!survey->old) return true;
    struct bounds row = {
        start, vec3_add_scaled(start, axis_vector(axis), (BRICK_SIDE + 1) * LATTICE_STEP)};
    row = bounds_grown(&row, reach);
    return changes_overlap(survey->changes, &row);
}

static void survey_axis(struct brick *brick, const struct survey *survey, int axis) {
    uint32_t(*rows)[BRICK_SIDE] = brick->struck[axis];
    for (int v = 0; v < BRICK_SIDE; v++) {
        for (int u = 0; u < BRICK_SIDE; u++) {
            vec3 start = row_start(brick, axis, u, v);
            rows[v][u] = is_stale(survey, start, axis, 0)
                             ? trace_row(brick, survey->world, start, axis, 0, BRICK_SIDE)
                             : survey->old->struck[axis][v][u];
        }
    }
    for (int v = 0; v < BRICK_SIDE; v++) {
        for (int u = 0; u < BRICK_SIDE; u++) {
            vec3 start = row_start(brick, axis, u, v);
            uint32_t doubtful = near_edges(rows, u, v), *blocked = &brick->blocked[axis][v][u];
            *blocked = rows[v][u];
            if (!is_stale(survey, start, axis, LATTICE_STEP))
                *blocked = survey->old->blocked[axis][v][u];
            else if (doubtful)
                *blocked |= find_cracks(brick, survey->world, start, axis, doubtful);
        }
    }
}

struct brick *brick_survey(const struct world *world, const int at[3], const struct brick *old,
                           const struct changes *changes) {
    struct brick *brick = calloc(1, sizeof *brick);
    if (!brick) return NULL;
    for (int axis = 0; axis < 3; axis++) brick->at[axis] = at[axis];
    struct bounds bounds = brick_bounds(brick);
    bool is_empty = true;
    for (uint32_t i = 0; is_empty && i < world->instance_count; i++)
        is_empty = !bounds_overlap(&bounds, &world->instances[i].bounds);
    for (int axis = 0; !is_empty && axis < 3; axis++)
        survey_axis(brick, &(struct survey){world, old, changes}, axis);
    return brick;
}

void brick_destroy(struct brick *brick) {
    if (!brick) return;
    free(brick->cells);
    free(brick->walls);
    free(brick->passages);
    free(brick);
}
