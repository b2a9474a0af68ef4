#include "acoustics/itinerary.h"

#include <limits.h>

#include "acoustics/diffraction.h"
#include "acoustics/flow.h"
#include "acoustics/routes.h"

enum { MAP_RAYS = 1 << 23, EDGE_RAYS = 1 << 19, EDGE_STEPS = 4000, PULLS = 12 };
/* Metres round the way within which spaces are found. */
static const float SURROUND = 20;
/* An opening that is this share of the larger space's cross-section parts nothing. */
static const float WIDE_OPEN = 0.6f;

struct tour {
    struct itinerary *itinerary;
    const struct conditions *conditions;
    struct atlas atlas;
    const struct space *last;
};

static bool find_way(struct way *way, struct air *air) {
    struct routes *routes = routes_create();
    struct diffraction *diffraction = diffraction_create(EDGE_STEPS);
    bool has_memory = routes && diffraction;
    if (has_memory) {
        routes_enter(routes, air, way->listener, INT_MAX);
        struct route route = routes_find(routes, way->source);
        if (route.outcome == ROUTE_FOUND) way_from_route(way, air->world, route.cell, PULLS);
        diffraction_enter(diffraction, air->world, world_afford(air->world, EDGE_RAYS));
        diffraction_search(diffraction, EDGE_STEPS, way);
    }
    routes_destroy(routes);
    diffraction_destroy(diffraction);
    return has_memory;
}

/* Of the passages from one space to another, those round the one that is nearest to a point. */
static struct opening find_opening(const struct tour *tour, const struct space *to, vec3 near,
                                   vec3 *facing) {
    struct opening opening = {{near, near}, 0};
    struct cell *const *cells = tour->atlas.spaces->cells + tour->last->first_cell;
    *facing = (vec3){0};
    for (float before = -1; opening.area > before;) {
        struct bounds reach =
            bounds_grown(&opening.bounds, (opening.area > 0 ? 1.5f : 3) * LATTICE_STEP);
        before = opening.area;
        opening = (struct opening){BOUNDS_EMPTY, 0};
        *facing = (vec3){0};
        for (uint32_t i = 0; i < tour->last->cell_count; i++) {
            const struct passage *passage = cell_passages(cells[i]);
            for (int k = 0; k < cells[i]->passage_count; k++, passage++) {
                if (cell_space(passage->to) != to->id || !bounds_overlap(&reach, &passage->bounds))
                    continue;
                opening.bounds = bounds_join(opening.bounds, &passage->bounds);
                opening.area += passage->area;
                *facing = vec3_add(*facing, passage->facing);
            }
        }
        if (opening.area == 0) return (struct opening){{near, near}, 0};
    }
    /* Each link stands for a square across the opening. */
    vec3 normal = vec3_unit(*facing);
    vec3 half = vec3_scale(
        (vec3){1 - normal.x * normal.x, 1 - normal.y * normal.y, 1 - normal.z * normal.z},
        LATTICE_STEP / 2);
    return (struct opening){
        {vec3_sub(opening.bounds.low, half), vec3_add(opening.bounds.high, half)},
        MAX(vec3_length(*facing), LATTICE_STEP * LATTICE_STEP)};
}

static float cross_section(const struct space *space, vec3 facing) {
    vec3 size = bounds_size(&space->bounds), normal = vec3_unit(facing);
    return space->volume /
           (size.x * fabsf(normal.x) + size.y * fabsf(normal.y) + size.z * fabsf(normal.z));
}

static struct visited_space describe(const struct tour *tour, const struct space *space) {
    struct visited_space visited = {.bounds = space->bounds, .volume = space->volume};
    struct spread spread;
    if (flow_sample_space(&spread, &tour->atlas, space, tour->conditions->air))
        for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
            visited.t30[octave] = spread.decay_meters[octave] / tour->conditions->speed_of_sound;
    spread_clear(&spread);
    return visited;
}

/* The stretches of one corridor, or the halves of one hall, are told as one space. */
static void visit(struct tour *tour, const struct space *space, vec3 point) {
    struct itinerary *itinerary = tour->itinerary;
    if (!space || space == tour->last || itinerary->space_count == ITINERARY_MAX_SPACES) return;
    struct visited_space new = describe(tour, space);
    vec3 facing = {0};
    struct opening opening =
        tour->last ? find_opening(tour, space, point, &facing) : (struct opening){0};
    if (tour->last && opening.area > 0 &&
        opening.area >
            WIDE_OPEN * MAX(cross_section(space, facing), cross_section(tour->last, facing))) {
        struct visited_space *old = &itinerary->spaces[itinerary->space_count - 1];
        old->bounds = bounds_join(old->bounds, &new.bounds);
        old->volume += new.volume;
        for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
            old->t30[octave] = lerpf(old->t30[octave], new.t30[octave], new.volume / old->volume);
    } else {
        if (tour->last) itinerary->openings[itinerary->space_count - 1] = opening;
        itinerary->spaces[itinerary->space_count++] = new;
    }
    tour->last = space;
}

static void walk(struct tour *tour, vec3 from, vec3 to) {
    const float most_steps = 4096;
    int steps = (int)clampf(2 * vec3_distance(from, to) / LATTICE_STEP, 1, most_steps);
    for (int i = 0; i <= steps; i++) {
        vec3 point = vec3_lerp(from, to, (float)i / steps);
        const struct cell *cell = air_locate(tour->atlas.air, point, (vec3){0});
        visit(tour, spaces_find(tour->atlas.spaces, cell_space(cell)), point);
    }
}

/* With no way round, the spaces are those of the straight line. */
static void list_spaces(struct itinerary *itinerary, const struct conditions *conditions,
                        struct air *air, struct spaces *spaces) {
    const struct way *way = &itinerary->way;
    struct bounds bounds = {way->source, way->source};
    bounds_include(&bounds, way->listener);
    for (int i = 0; i < way->count; i++) bounds_include(&bounds, way->bends[i].point);
    bounds = bounds_grown(&bounds, SURROUND);
    spaces_cover(spaces, air, &bounds);
    if (!spaces->is_ready) return;
    struct tour tour = {itinerary, conditions, {air, spaces}, NULL};
    vec3 from = way->source;
    for (int i = way->count - 1; i >= -1; i--) {
        vec3 to = i < 0 ? way->listener : vec3_add(way->bends[i].point, way->bends[i].clearance);
        walk(&tour, from, to);
        from = to;
    }
}

bool itinerary_find(struct itinerary *itinerary, const struct world *world,
                    const struct conditions *conditions, vec3 source, vec3 listener,
                    bool is_hidden) {
    *itinerary = (struct itinerary){.way = {.listener = listener, .source = source}};
    struct air *air = air_create();
    struct spaces *spaces = spaces_create(SPACES_WHOLE_ROOMS);
    bool has_memory = air && spaces;
    if (has_memory) {
        air_enter(air, world, &(struct changes){.everything = true},
                  air_can_map(world) ? world_afford(world, MAP_RAYS) : 0);
        has_memory = !is_hidden || find_way(&itinerary->way, air);
        if (air_can_map(world)) list_spaces(itinerary, conditions, air, spaces);
    }
    air_destroy(air);
    spaces_destroy(spaces);
    return has_memory;
}
