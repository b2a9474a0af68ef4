#include "acoustics/changes.h"

/* Metres: boxes whose corners are nearer than this are much alike. */
static const float ALIKE = 0.4f;
/* Metres round a changed mesh, within which rays may have ended on it or set out from it. */
static const float MARGIN = 0.03f;

/* A box that is much like the new one grows to hold it; with no room left, the nearest does. */
static void keep_box(struct changes *changes, struct changed_box box) {
    for (struct changed_box *old = changes->boxes; old < changes->boxes + changes->count; old++) {
        struct bounds both = bounds_join(old->bounds, &box.bounds);
        if (vec3_distance(both.low, old->bounds.low) + vec3_distance(both.high, old->bounds.high) >
                ALIKE ||
            vec3_distance(both.low, box.bounds.low) + vec3_distance(both.high, box.bounds.high) >
                ALIKE)
            continue;
        *old = (struct changed_box){both, old->is_abrupt || box.is_abrupt};
        return;
    }
    if (changes->count < MAX_CHANGED_BOXES) {
        changes->boxes[changes->count++] = box;
        return;
    }
    struct changed_box *nearest = changes->boxes;
    float least = INFINITY;
    for (struct changed_box *old = changes->boxes; old < changes->boxes + changes->count; old++) {
        struct bounds both = bounds_join(old->bounds, &box.bounds);
        if (bounds_longest_side(&both) < least) least = bounds_longest_side(&both), nearest = old;
    }
    nearest->bounds = bounds_join(nearest->bounds, &box.bounds);
    nearest->is_abrupt |= box.is_abrupt;
}

void changes_add_box(struct changes *changes, const struct bounds *bounds, bool is_abrupt) {
    keep_box(changes, (struct changed_box){bounds_grown(bounds, MARGIN), is_abrupt});
}

void changes_add(struct changes *changes, const struct changes *more) {
    changes->everything |= more->everything;
    for (int i = 0; i < more->count; i++) keep_box(changes, more->boxes[i]);
}
