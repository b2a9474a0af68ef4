/* Keeps a hidden source's way round: the one that it has follows its ends, and a better one is
 * sought now and then, by the routes through the air and over the edges of a simple obstacle. */
#include "acoustics/simulation_state.h"

/* The steps of a search over edges that may shorten a way of a few bends. */
enum { QUICK_STEPS = 12, FEW_BENDS = 2 };
/* While things move, the steps for a source that the map has shut off. A full search follows at
 * rest. */
enum { HASTY_STEPS = 24 };
/* Metres moved before another search. */
static const float SEARCH_HOLDS = 1;
/* A way takes over if it is shorter by this share, so that two of a length do not take turns. */
static const float SHORTER = 0.01f;
/* A route is pulled taut if it promises to be shorter by this share, and so many metres. */
static const float PROMISING = 0.02f, LEAST_PROMISE = 0.3f;
/* The share of a run's rays for edges that may go on ways that are only to be shortened, and on
 * those and hasty searches together. */
static const float POLISHING = 0.15f, HASTE = 0.25f;

static void take_if_shorter(struct way *way, const struct way *other) {
    if (other->count && (!way->count || other->length < (1 - SHORTER) * way->length)) *way = *other;
}

/* False if the search must go on in the next run. */
static bool try_route(struct simulation *simulation, struct source_memory *memory) {
    struct way *way = &memory->way;
    if (!simulation->has_mapped) return true;
    struct route route = routes_find(simulation->routes, way->source);
    if (route.outcome != ROUTE_FOUND) return route.outcome == ROUTE_NONE;
    float promise = way->length + memory->route_excess - route.length;
    if (way->count && promise < PROMISING * way->length + LEAST_PROMISE) return true;
    struct way pulled = {.listener = way->listener, .source = way->source};
    way_from_route(&pulled, simulation->run->world, route.cell, 1);
    take_if_shorter(way, &pulled);
    memory->route_excess = route.length - way->length;
    return true;
}

/* False likewise. A search that has had all of a run's rays is not tried again. */
static bool try_edges(struct simulation *simulation, struct way *way, bool is_new, bool is_hasty) {
    int rays = diffraction_rays_left(simulation->diffraction);
    if (!way->count && is_hasty) {
        if (rays > (1 - HASTE) * simulation->edge_rays)
            diffraction_search(simulation->diffraction, HASTY_STEPS, way);
        return way->count;
    }
    if (!way->count)
        return rays > 0 && (diffraction_search(simulation->diffraction, EDGE_SEARCH_STEPS, way) ||
                            way->count || rays == simulation->edge_rays);
    /* A long way may pass a door that is only ajar. */
    bool is_simple =
        way->count <= FEW_BENDS || way->length > 2 * vec3_distance(way->listener, way->source);
    if (!is_simple || rays < (1 - POLISHING) * simulation->edge_rays) return true;
    struct way found = *way;
    diffraction_search(simulation->diffraction, QUICK_STEPS, &found);
    if (is_new)
        *way = found;
    else
        take_if_shorter(way, &found);
    return true;
}

/* Whether a change could make a way shorter than `length`. */
static bool is_within_reach(const struct changes *changes, const struct way *way, float length) {
    for (int i = 0; i < changes->count; i++) {
        const struct bounds *box = &changes->boxes[i].bounds;
        if (vec3_distance(way->listener, bounds_nearest(box, way->listener)) +
                vec3_distance(way->source, bounds_nearest(box, way->source)) <
            length)
            return true;
    }
    return changes->everything;
}

bool simulation_way_may_change(const struct source_memory *memory, const struct motions *motions) {
    /* With no way yet, one up to so many metres longer than the straight line is watched for. */
    const float longest_detour = 200;
    const struct way *way = &memory->way;
    float straight = vec3_distance(way->listener, way->source);
    return memory->is_searching || way_is_touched(way, &motions->all) ||
           is_within_reach(&motions->mapped, way,
                           way->count ? way->length + 1 : straight + longest_detour);
}

void simulation_find_way(struct simulation *simulation, struct source_memory *memory,
                         const struct motions *motions, vec3 source) {
    struct way *way = &memory->way;
    bool had_way = way->count;
    bool moves =
        vec3_distance(way->listener, simulation->listener) + vec3_distance(way->source, source) >
            0 ||
        changes_exist(&motions->all);
    bool is_hasty = moves && memory->is_shut_off && simulation->has_mapped;
    way_follow(way, simulation->run->world, &motions->all, simulation->listener, source);
    float moved = vec3_distance(source, memory->searched_from[0]) +
                  vec3_distance(simulation->listener, memory->searched_from[1]);
    if (had_way == !!way->count && moved < SEARCH_HOLDS &&
        !simulation_way_may_change(memory, motions))
        return;
    bool is_new = !way->count, is_done = try_route(simulation, memory);
    is_done &= try_edges(simulation, way, is_new, is_hasty);
    memory->is_shut_off = !way->count && (is_done || memory->is_shut_off);
    memory->is_searching = !is_done;
    memory->searched_from[0] = source, memory->searched_from[1] = simulation->listener;
}
