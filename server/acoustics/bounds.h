/* Axis-aligned boxes. */
#pragma once

#include "acoustics/affine.h"
#include "base/numbers.h"

struct bounds {
    vec3 low, high;
};

#define BOUNDS_EMPTY ((struct bounds){{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}})

static inline void bounds_include(struct bounds *bounds, vec3 point) {
    vec3 low = bounds->low, high = bounds->high;
    bounds->low = (vec3){MIN(low.x, point.x), MIN(low.y, point.y), MIN(low.z, point.z)};
    bounds->high = (vec3){MAX(high.x, point.x), MAX(high.y, point.y), MAX(high.z, point.z)};
}

static inline vec3 bounds_center(const struct bounds *bounds) {
    return vec3_lerp(bounds->low, bounds->high, 0.5f);
}

/* The distance from the origin that nothing inside passes. */
static inline float bounds_reach(const struct bounds *bounds) {
    return vec3_length(bounds_center(bounds)) + vec3_distance(bounds->low, bounds->high) / 2;
}

static inline bool bounds_contain(const struct bounds *bounds, vec3 point) {
    return point.x >= bounds->low.x && point.x <= bounds->high.x && point.y >= bounds->low.y &&
           point.y <= bounds->high.y && point.z >= bounds->low.z && point.z <= bounds->high.z;
}

static inline bool bounds_overlap(const struct bounds *a, const struct bounds *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}

/* Bit 0 of `index` picks the high x, bit 1 the high y, and bit 2 the high z. */
static inline vec3 bounds_corner(const struct bounds *bounds, int index) {
    return (vec3){index & 1 ? bounds->high.x : bounds->low.x,
                  index & 2 ? bounds->high.y : bounds->low.y,
                  index & 4 ? bounds->high.z : bounds->low.z};
}

static inline struct bounds bounds_grown(const struct bounds *bounds, float margin) {
    vec3 spare = {margin, margin, margin};
    return (struct bounds){vec3_sub(bounds->low, spare), vec3_add(bounds->high, spare)};
}

/* Holds the mapped box, with `margin` to spare. */
static inline struct bounds bounds_map(const struct bounds *bounds, const struct affine *map,
                                       float margin) {
    struct bounds mapped = BOUNDS_EMPTY;
    for (int i = 0; i < 8; i++)
        bounds_include(&mapped, affine_point(map, bounds_corner(bounds, i)));
    return bounds_grown(&mapped, margin);
}

static inline struct bounds bounds_join(struct bounds a, const struct bounds *b) {
    bounds_include(&a, b->low);
    bounds_include(&a, b->high);
    return a;
}

static inline vec3 bounds_size(const struct bounds *bounds) {
    return vec3_sub(bounds->high, bounds->low);
}

static inline float bounds_longest_side(const struct bounds *bounds) {
    vec3 size = bounds_size(bounds);
    return MAX(size.x, MAX(size.y, size.z));
}

/* The point of the box that is nearest to `to`. */
static inline vec3 bounds_nearest(const struct bounds *bounds, vec3 to) {
    return (vec3){clampf(to.x, bounds->low.x, bounds->high.x),
                  clampf(to.y, bounds->low.y, bounds->high.y),
                  clampf(to.z, bounds->low.z, bounds->high.z)};
}

/* Whether any of the line from `a` to `b` is inside. */
static inline bool bounds_meet_line(const struct bounds *bounds, vec3 a, vec3 b) {
    struct bounds span = {a, a};
    bounds_include(&span, b);
    if (!bounds_overlap(bounds, &span)) return false;
    vec3 half = vec3_scale(bounds_size(bounds), 0.5f), step = vec3_sub(b, a);
    vec3 reach = {fabsf(step.x), fabsf(step.y), fabsf(step.z)};
    vec3 aside = vec3_cross(step, vec3_sub(a, bounds_center(bounds)));
    return fabsf(aside.x) <= half.y * reach.z + half.z * reach.y &&
           fabsf(aside.y) <= half.x * reach.z + half.z * reach.x &&
           fabsf(aside.z) <= half.x * reach.y + half.y * reach.x;
}
