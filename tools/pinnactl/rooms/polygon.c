#include "rooms/polygon.h"

#include <stdlib.h>

/* A corner that turns by less than this, in radians, lies on a straight edge. */
#define STRAIGHT 1e-6

/* A corner of what is left of the outline, which runs anticlockwise in x and y. */
struct corner {
    vec3 point;
    double x, y;
    struct corner *previous, *next;
    struct corner *next_concave;
    bool is_cut;
};

/* 1 for a left turn at b, -1 for a right turn, and 0 for none. */
static int turn(const struct corner *a, const struct corner *b, const struct corner *c) {
    double in_x = b->x - a->x, in_y = b->y - a->y, out_x = c->x - b->x, out_y = c->y - b->y;
    double cross = in_x * out_y - in_y * out_x;
    double least = STRAIGHT * fabs(in_x * out_x + in_y * out_y);
    return (cross > least) - (cross < -least);
}

static int turn_at(const struct corner *corner) {
    return turn(corner->previous, corner, corner->next);
}

static bool coincide(const struct corner *a, const struct corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Drops the axis along which the polygon is seen most nearly face on. */
static void project(struct corner *corners, const vec3 *points, int count) {
    double normal[3] = {0};
    for (int i = 0; i < count; i++) { /* Newell's method */
        vec3 a = points[i], b = points[(i + 1) % count];
        normal[0] += ((double)a.y - b.y) * ((double)a.z + b.z);
        normal[1] += ((double)a.z - b.z) * ((double)a.x + b.x);
        normal[2] += ((double)a.x - b.x) * ((double)a.y + b.y);
    }
    int axis = fabs(normal[1]) > fabs(normal[0]);
    if (fabs(normal[2]) > fabs(normal[axis])) axis = 2;
    for (int i = 0; i < count; i++) {
        float at[3];
        vec3_store(at, points[i]);
        corners[i] = (struct corner){.point = points[i],
                                     .x = at[(axis + 1) % 3] * copysign(1, normal[axis]),
                                     .y = at[(axis + 2) % 3],
                                     .previous = &corners[(i + count - 1) % count],
                                     .next = &corners[(i + 1) % count]};
    }
}

/* Only a corner that is not convex can reach into an ear. */
static bool is_ear(const struct corner *b, const struct corner *concave) {
    const struct corner *a = b->previous, *c = b->next;
    if (turn(a, b, c) <= 0) return false;
    for (const struct corner *p = concave; p; p = p->next_concave) {
        if (p->is_cut || coincide(p, a) || coincide(p, b) || coincide(p, c)) continue;
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0) return false;
    }
    return true;
}

/* A repeated corner, or the tip of an edge that is walked there and back. */
static bool is_spike(const struct corner *b) {
    const struct corner *a = b->previous, *c = b->next;
    return !turn(a, b, c) && (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) <= 0;
}

/* Takes a corner out of the outline, and returns the one before. */
static struct corner *cut(struct corner *corner, int *count) {
    corner->previous->next = corner->next;
    corner->next->previous = corner->previous;
    corner->is_cut = true;
    --*count;
    return corner->previous;
}

/* Cuts the spikes at `at` and at the corner after it. Returns a corner that is left. */
static struct corner *cut_spikes(struct corner *at, int *count) {
    while (*count > 2 && (is_spike(at) || is_spike(at->next)))
        at = cut(is_spike(at) ? at : at->next, count);
    return at;
}

static bool clip(struct mesh *mesh, struct corner *corners, int total, bool *crosses_itself,
                 struct fault *fault) {
    int count = total;
    struct corner *at = corners, *concave = NULL;
    for (int i = 0; i < total; i++)
        if (!corners[i].is_cut) at = cut_spikes(&corners[i], &count);
    for (struct corner *corner = corners; corner < corners + total; corner++)
        if (!corner->is_cut && turn_at(corner) <= 0)
            corner->next_concave = concave, concave = corner;
    at = at->next->next;
    /* Straight corners are kept while there is an ear, since a neighbouring face may share them. */
    for (int misses = 0; count > 2 && misses < 2 * count;) {
        bool has_area = is_ear(at, concave);
        if (!has_area && (misses < count || turn_at(at))) {
            at = at->next, misses++;
            continue;
        }
        if (has_area &&
            !mesh_add_triangle(mesh, at->previous->point, at->point, at->next->point, fault))
            return false;
        at = cut_spikes(cut(at, &count), &count)->next->next;
        misses = 0;
    }
    *crosses_itself = count > 2;
    for (; count > 2; at = cut(at, &count)->next)
        if (!mesh_add_triangle(mesh, at->previous->point, at->point, at->next->point, fault))
            return false;
    return true;
}

bool polygon_add(struct mesh *mesh, const vec3 *points, int count, bool *crosses_itself,
                 struct fault *fault) {
    *crosses_itself = false;
    if (count < 3) return true;
    if (count == 3) return mesh_add_triangle(mesh, points[0], points[1], points[2], fault);
    struct corner *corners = calloc(count, sizeof *corners);
    if (!corners) return fail_no_memory(fault);
    project(corners, points, count);
    bool added = clip(mesh, corners, count, crosses_itself, fault);
    free(corners);
    return added;
}
