#include "acoustics/way.h"

#include <string.h>

#include "acoustics/bends.h"
#include "acoustics/brick.h"

enum { MAX_WAYPOINTS = 512, LOOK_AHEAD = 4, BISECTIONS = 7, MAX_RIMS = 512, NEAR_BENDS = 4 };
/* In metres: how far rays pass from an edge, how far a bend stays from an edge's ends, and a move
 * too small to make. */
static const float CLEARANCE = 0.012f, INSET = 0.02f, SETTLED = 0.002f;

/* Where a ray can pass bend `index`; -1 is the listener, and the count is the source. */
static vec3 waypoint(const struct way *way, int index) {
    if (index < 0) return way->listener;
    if (index >= way->count) return way->source;
    return vec3_add(way->bends[index].point, way->bends[index].clearance);
}

static vec3 exact_point(const struct way *way, int index) {
    return index < 0 || index >= way->count ? waypoint(way, index) : way->bends[index].point;
}

void way_measure(struct way *way) {
    way->length = 0;
    for (int i = 0; i <= way->count; i++)
        way->length += vec3_distance(exact_point(way, i - 1), exact_point(way, i));
}

/* False if there is no room. */
static bool insert(struct way *way, int index, vec3 point) {
    if (way->count == WAY_MAX_BENDS) return false;
    memmove(way->bends + index + 1, way->bends + index,
            (way->count++ - index) * sizeof *way->bends);
    way->bends[index] = (struct way_bend){.point = point};
    return true;
}

static void drop(struct way *way, int index) {
    memmove(way->bends + index, way->bends + index + 1,
            (--way->count - index) * sizeof *way->bends);
}

static bool sees(const struct world *world, vec3 from, vec3 to) {
    vec3 nudge = world_nudge(world); /* as for counting walls */
    return !world_blocks(world, vec3_add(from, nudge), vec3_add(to, nudge));
}

/* ---- Pulling one bend ---- */

/* Moves a bend to the best point of its edge. False if the string does not press on the edge there,
 * or something else is in the way. */
static bool slide(struct way *way, const struct world *world, int index) {
    struct way_bend *bend = &way->bends[index];
    vec3 before = exact_point(way, index - 1), after = exact_point(way, index + 1);
    struct edge edge = {.start = bend->start, .along = bend->along, .length = bend->length};
    vec3 point = bends_touch(&edge, before, after);
    vec3 pull = vec3_add(vec3_unit(vec3_sub(before, point)), vec3_unit(vec3_sub(after, point)));
    if (vec3_dot(pull, bend->clearance) > 0.05f * CLEARANCE) return false;
    if (vec3_distance(point, bend->point) < SETTLED) return true;
    for (int tries = 0; tries < 2; tries++, point = vec3_lerp(bend->point, point, 0.4f)) {
        vec3 passing = vec3_add(point, bend->clearance);
        if (!sees(world, waypoint(way, index - 1), passing) ||
            !sees(world, passing, waypoint(way, index + 1)))
            continue;
        bend->point = point;
        return true;
    }
    return false;
}

/* The rim of a surface that a line passes nearest to, and that rim's nearest point. */
static struct edge nearest_rim(const struct world *world, struct surface surface, vec3 from,
                               vec3 to, vec3 *point) {
    struct edge line = {
        .start = from, .along = vec3_unit(vec3_sub(to, from)), .length = vec3_distance(from, to)};
    struct edge nearest = {0};
    float least = INFINITY;
    uint32_t count = world_facet(world, surface)->rim_count;
    for (uint32_t i = 0; i < count && count <= MAX_RIMS; i++) {
        struct edge rim = face_rim_line(world, (struct face){.surface = surface}, i);
        vec3 touch = bends_touch(&rim, from, to);
        float gap = vec3_distance(touch, bends_touch(&line, touch, touch));
        if (gap < least) least = gap, nearest = rim, *point = touch;
    }
    return nearest;
}

/* Puts a bend on the edge that the line from `from` to `to` only just clears. False if rays cannot
 * pass there. */
static bool rest_on_edge(const struct world *world, const struct hit *hit, vec3 from, vec3 to,
                         struct way_bend *bend) {
    vec3 point = from;
    struct edge rim = nearest_rim(world, hit->surface, from, to, &point);
    if (!(rim.length > 0)) return false;
    float inset = MIN(INSET, rim.length / 2);
    rim.start = vec3_add_scaled(rim.start, rim.along, inset);
    rim.length = MAX(rim.length - 2 * inset, SETTLED);
    point = bends_touch(&rim, point, point);
    vec3 outward = vec3_cross(rim.along, vec3_unit(world_facet_area(world, hit->surface)));
    vec3 aside = vec3_unit(vec3_cross(rim.along, vec3_sub(point, from)));
    if (vec3_dot(aside, outward) < 0) aside = vec3_scale(aside, -1);
    vec3 clearance = vec3_scale(vec3_unit(vec3_add(aside, outward)), CLEARANCE + world->margin);
    *bend = (struct way_bend){point, clearance, rim.start, rim.along, rim.length};
    return sees(world, from, vec3_add(point, clearance)) &&
           sees(world, vec3_add(point, clearance), to);
}

/* Swings the leg that ends at a bend toward the next one, until it meets an edge. The bend moves to
 * that edge, and another is added where the leg then ends, unless that one would be slack. */
static void wrap(struct way *way, const struct world *world, int index) {
    vec3 from = waypoint(way, index - 1), after = waypoint(way, index + 1);
    vec3 clear = waypoint(way, index), blocked = after;
    struct hit hit, last_hit;
    bool has_hit = world_hit_between(world, from, after, &last_hit);
    for (int i = 0; has_hit && i < BISECTIONS && vec3_distance(clear, blocked) > INSET; i++) {
        vec3 middle = vec3_lerp(clear, blocked, 0.5f);
        if (world_hit_between(world, from, middle, &hit))
            blocked = middle, last_hit = hit;
        else
            clear = middle;
    }
    if (!has_hit) return;
    struct way_bend bend;
    if (!rest_on_edge(world, &last_hit, from, clear, &bend)) {
        float share = MIN(last_hit.distance / vec3_distance(from, clear), 1);
        bend = (struct way_bend){.point = vec3_lerp(from, clear, share)};
    }
    vec3 passing = vec3_add(bend.point, bend.clearance), old = waypoint(way, index);
    bool is_enough = sees(world, passing, after);
    float saved = vec3_distance(from, old) + vec3_distance(old, after) -
                  vec3_distance(from, passing) -
                  (is_enough ? vec3_distance(passing, after)
                             : vec3_distance(passing, clear) + vec3_distance(clear, after));
    bool finds_edge = is_enough && bend.length > 0 && way->bends[index].length == 0;
    if (!(saved > (finds_edge ? -2 * INSET : INSET / 2))) return;
    if (is_enough || insert(way, index + 1, clear)) way->bends[index] = bend;
    if (way->bends[index].length > 0) slide(way, world, index);
}

/* Pulls the bends from `first` on, until `most` of them have held. */
static void pull(struct way *way, const struct world *world, int first, int most) {
    for (int index = MAX(first, 0); index < way->count && most > 0;) {
        if (way->count > 1 && sees(world, waypoint(way, index - 1), waypoint(way, index + 1))) {
            drop(way, index);
            continue;
        }
        if (way->bends[index].length == 0 || !slide(way, world, index)) wrap(way, world, index);
        index++, most--;
    }
}

/* ---- From a route ---- */

/* From the listener's cell on. Returns their number, or 0 if they do not fit. */
static int list_waypoints(const struct cell *cell, vec3 source, vec3 points[MAX_WAYPOINTS]) {
    int count = 0;
    for (const struct cell *step = cell; step; step = step->route.from) count += 2;
    if (count > MAX_WAYPOINTS) return 0;
    int index = count;
    points[--index] = source;
    for (; cell; cell = cell->route.from) {
        points[--index] = cell->center;
        if (cell->route.from) points[--index] = cell->route.through;
    }
    return count;
}

/* A cell may hold a pillar or a crate. Finds a point to one side that sees both ends of a leg. */
static bool sidestep(const struct world *world, vec3 from, vec3 to, vec3 *point) {
    enum { SIDES = 6, DISTANCES = 3 };
    const vec3 origins[] = {vec3_lerp(from, to, 0.5f), from, to};
    for (size_t i = 0; i < COUNT_OF(origins) * SIDES * DISTANCES; i++) {
        int side = i % SIDES, origin = i / SIDES % COUNT_OF(origins);
        float distance = LATTICE_STEP * (1 << i / SIDES / COUNT_OF(origins));
        *point = vec3_add_scaled(origins[origin], axis_vector(side / 2),
                                 side % 2 ? distance : -distance);
        if (sees(world, from, *point) && sees(world, *point, to)) return true;
    }
    return false;
}

/* Keeps the waypoints that cannot be seen past. False if there are too many. */
static bool keep_corners(struct way *way, const struct world *world, const vec3 *points,
                         int count) {
    for (int next = 0; next < count; next++) {
        vec3 from = waypoint(way, way->count - 1), aside;
        int seen = next - 1;
        for (int i = next; i < count && i <= seen + LOOK_AHEAD; i++)
            if (sees(world, from, points[i])) seen = i;
        if (seen < next && sidestep(world, from, points[next], &aside) &&
            !insert(way, way->count, aside))
            return false;
        next = MAX(seen, next);
        if (next < count - 1 && !insert(way, way->count, points[next])) return false;
    }
    return true;
}

void way_from_route(struct way *way, const struct world *world, const struct cell *cell,
                    int effort) {
    vec3 points[MAX_WAYPOINTS];
    way->count = 0;
    if (!keep_corners(way, world, points, list_waypoints(cell, way->source, points)))
        way->count = 0;
    for (int i = 0; i < effort; i++) pull(way, world, 0, WAY_MAX_BENDS);
    for (int i = 0; i < 2; i++) pull(way, world, 0, NEAR_BENDS);
    way_measure(way);
}

/* ---- Following its ends ---- */

bool way_is_touched(const struct way *way, const struct changes *changes) {
    for (int i = 0; way->count && i <= way->count; i++)
        if (changes_meet_line(changes, waypoint(way, i - 1), waypoint(way, i))) return true;
    return false;
}

/* A bend on a mesh that has moved lets go of its edge. False if a leg has been cut. */
static bool outlives(struct way *way, const struct world *world, const struct changes *changes) {
    for (int i = 0; i <= way->count; i++) {
        vec3 from = waypoint(way, i - 1), to = waypoint(way, i);
        if (changes_meet_line(changes, from, to) && !sees(world, from, to)) return false;
        if (i < way->count && changes_overlap(changes, &(struct bounds){to, to}))
            way->bends[i] = (struct way_bend){.point = to};
    }
    return !changes->everything;
}

/* An end that no longer sees its bend leaves a new one where it was. False if it has leapt. */
static bool move_end(struct way *way, const struct world *world, vec3 *end, vec3 to) {
    bool is_listener = end == &way->listener;
    vec3 from = *end;
    *end = to;
    if (sees(world, to, waypoint(way, is_listener ? 0 : way->count - 1))) return true;
    return sees(world, from, to) && insert(way, is_listener ? 0 : way->count, from);
}

void way_follow(struct way *way, const struct world *world, const struct changes *changes,
                vec3 listener, vec3 source) {
    bool is_touched = way_is_touched(way, changes);
    bool listener_moves = vec3_distance(listener, way->listener) > 0;
    bool source_moves = vec3_distance(source, way->source) > 0;
    if (!way->count || (is_touched && !outlives(way, world, changes)) ||
        (listener_moves && !move_end(way, world, &way->listener, listener)) ||
        (source_moves && !move_end(way, world, &way->source, source)))
        way->count = 0;
    way->listener = listener, way->source = source;
    if (is_touched) pull(way, world, 0, WAY_MAX_BENDS);
    if (listener_moves) pull(way, world, 0, 2);
    if (source_moves) pull(way, world, way->count - 2, 3);
    way_measure(way);
}

/* Along the tangent to a circle round the edge, so that a player's shoulder clears the door post.
 */
vec3 way_direction(const struct way *way, float berth) {
    const float radius = 0.4f /* metres */, widest_sine = 0.55f;
    const struct way_bend *bend = &way->bends[0];
    vec3 leg = vec3_sub(bend->point, way->listener), ahead = vec3_unit(leg);
    vec3 aside =
        vec3_unit(vec3_add_scaled(bend->clearance, ahead, -vec3_dot(bend->clearance, ahead)));
    float sine = berth * radius / MAX(vec3_length(leg), radius / widest_sine);
    return vec3_unit(vec3_add_scaled(vec3_scale(ahead, sqrtf(1 - sine * sine)), aside, sine));
}
