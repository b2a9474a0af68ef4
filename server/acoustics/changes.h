/* Where one world differs from the one before, so that only what a moved mesh touches is redone. */
#pragma once

#include "acoustics/world.h"

enum { MAX_CHANGED_BOXES = 32 };

struct changes {
    bool everything; /* nothing that was known still holds */
    int count;
    struct changed_box {
        struct bounds bounds; /* holds the mesh as it was, and as it is */
        bool is_abrupt;       /* it came, went or leapt */
    } boxes[MAX_CHANGED_BOXES];
};

void changes_add_box(struct changes *changes, const struct bounds *bounds, bool is_abrupt);
void changes_add(struct changes *changes, const struct changes *more);

static inline bool changes_exist(const struct changes *changes) {
    return changes->everything || changes->count;
}

static inline bool changes_overlap(const struct changes *changes, const struct bounds *bounds) {
    for (int i = 0; i < changes->count; i++)
        if (bounds_overlap(&changes->boxes[i].bounds, bounds)) return true;
    return changes->everything;
}

static inline bool changes_meet_line(const struct changes *changes, vec3 from, vec3 to) {
    for (int i = 0; i < changes->count; i++)
        if (bounds_meet_line(&changes->boxes[i].bounds, from, to)) return true;
    return changes->everything;
}
