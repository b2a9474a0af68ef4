/* Lazy Theta*, without the heuristic: a step is assumed to see the last corner of its route, and
 * one ray checks that when the step's turn comes. */
#include "acoustics/routes.h"

#include "acoustics/spaces.h"
#include "base/list.h"

/* Metres that the listener may move before the search starts again. */
static const float HOLD = 1.5f, HOLD_WHILE_BEHIND = 6;
/* The search gives up on a source at this many times the straight line, plus so many metres. */
static const float LONGEST_RATIO = 3, LONGEST_EXTRA = 400;

struct routes {
    struct air *air;
    vec3 listener, origin; /* now, and when the search began */
    const struct cell *start;
    uint64_t air_version;
    uint32_t search;
    bool is_begun;
    int cells_left;

    bool is_behind;    /* a source is waiting for the search to reach it */
    struct heap queue; /* of cells, nearest first */
};

struct routes *routes_create(void) {
    return calloc(1, sizeof(struct routes));
}

void routes_destroy(struct routes *routes) {
    if (routes) heap_destroy(&routes->queue);
    free(routes);
}

void routes_enter(struct routes *routes, struct air *air, vec3 listener, int cells) {
    routes->air = air;
    routes->listener = listener;
    routes->cells_left = cells;
    float hold = routes->is_behind ? HOLD_WHILE_BEHIND : HOLD;
    routes->is_behind = false;
    if (routes->is_begun && (!(vec3_distance(listener, routes->origin) < hold) ||
                             world_blocks(air->world, listener, routes->origin)))
        routes->is_begun = false;
}

static uint64_t queue_key(const struct cell *cell) {
    const float per_meter = 4096;
    return (uint64_t)(cell->route.distance * per_meter);
}

/* False if the listener's cell is not known. */
static bool begin(struct routes *routes) {
    if (routes->is_begun && routes->air_version == routes->air->version) return true;
    struct cell *cell = air_place(routes->air, routes->listener);
    routes->queue.count = 0;
    routes->is_begun = cell && heap_reserve(&routes->queue, 1);
    if (!routes->is_begun) return false;
    routes->air_version = routes->air->version;
    routes->origin = routes->listener;
    routes->start = cell;
    cell->route = (struct route_step){
        .search = ++routes->search, .entry = routes->origin, .anchor = routes->origin};
    heap_add(&routes->queue, &cell->waiting, 0);
    return true;
}

static void spread(struct routes *routes, struct cell *cell) {
    const struct route_step *step = &cell->route;
    if (!heap_reserve(&routes->queue, cell->passage_count)) return;
    const struct passage *passage = cell_passages(cell);
    for (int i = 0; i < cell->passage_count; i++, passage++) {
        struct route_step *next = &passage->to->route;
        bool is_known = next->search == routes->search;
        if (is_known && next->is_settled) continue;
        vec3 entry = bounds_nearest(&passage->bounds, step->anchor);
        float distance =
            MAX(step->anchor_distance + vec3_distance(step->anchor, entry), step->distance);
        if (is_known && distance >= next->distance) continue;
        *next = (struct route_step){.search = routes->search,
                                    .distance = distance,
                                    .anchor_distance = step->anchor_distance,
                                    .entry = entry,
                                    .anchor = step->anchor,
                                    .from = cell,
                                    .through = passage->point};
        if (is_known)
            heap_set_key(&routes->queue, &passage->to->waiting, queue_key(passage->to));
        else
            heap_add(&routes->queue, &passage->to->waiting, queue_key(passage->to));
    }
}

/* If the step does not see its anchor, it turns a corner in the cell before. True if it did. */
static bool turn_corner(struct routes *routes, struct cell *cell) {
    struct route_step *step = &cell->route;
    const struct route_step *before = step->from ? &step->from->route : NULL;
    if (!before || vec3_distance(step->anchor, before->entry) == 0 ||
        !world_blocks(routes->air->world, step->anchor, step->entry))
        return false;
    step->anchor = before->entry;
    step->anchor_distance = before->distance;
    step->entry = bounds_nearest(&cell->bounds, step->anchor);
    const struct passage *passage = cell_passages(step->from);
    for (int i = 0; step->from->brick->is_linked && i < step->from->passage_count; i++)
        if (passage[i].to == cell) step->entry = bounds_nearest(&passage[i].bounds, step->anchor);
    step->distance = before->distance + vec3_distance(step->anchor, step->entry);
    heap_set_key(&routes->queue, &cell->waiting, queue_key(cell));
    return true;
}

static struct cell *nearest_waiting(const struct routes *routes) {
    return CONTAINER_OF(routes->queue.entries[0].node, struct cell, waiting);
}

/* False if the run can do no more. */
static bool advance(struct routes *routes) {
    struct cell *cell = nearest_waiting(routes);
    routes->is_behind = routes->cells_left <= 0 || !air_enclose(routes->air, cell->brick);
    if (routes->is_behind) return false;
    if (turn_corner(routes, cell)) return true;
    heap_remove(&routes->queue, &cell->waiting);
    routes->cells_left--;
    cell->route.is_settled = true;
    spread(routes, cell);
    return true;
}

struct route routes_find(struct routes *routes, vec3 source) {
    struct air *air = routes->air;
    const struct cell *cell = begin(routes) ? air_place(air, source) : NULL;
    if (!cell) return (struct route){.outcome = air->rays_left > 0 ? ROUTE_NONE : ROUTE_PENDING};
    if (cells_are_apart(cell, routes->start)) return (struct route){.outcome = ROUTE_NONE};
    const struct route_step *step = &cell->route;
    float longest = LONGEST_RATIO * vec3_distance(source, routes->origin) + LONGEST_EXTRA;
    while (step->search != routes->search || !step->is_settled) {
        if (!routes->queue.count || nearest_waiting(routes)->route.distance > longest)
            return (struct route){.outcome = ROUTE_NONE};
        if (!advance(routes)) return (struct route){.outcome = ROUTE_PENDING};
    }
    return (struct route){ROUTE_FOUND, cell, step->distance + vec3_distance(step->entry, source)};
}
