/* The inside of `struct images`: images.c grows it, and reflections.c reads it. */
#pragma once

#include "acoustics/images.h"
#include "acoustics/key_table.h"

enum { IMAGE_ROOT = 0 }; /* the listener */

struct image {
    vec3 position;
    vec3 normal;          /* of its mirror, on the side where its parent is */
    float offset;         /* the mirror's points have dot(normal, point) == offset */
    struct bounds bounds; /* of the mirror */
    float strength;       /* roughly the share of energy that its sequence keeps */
    int parent, order;
    uint64_t key;
    struct surface surface;
    float share;   /* of the energy that its surface mirrors */
    bool is_heard; /* by some source, since the tree was grown */
};

struct image_candidate {
    float loudness;
    int image;
};

struct images {
    uint32_t next_ray;
    const struct world *world;
    struct image *nodes; /* parents first */
    int count, capacity;
    struct key_table keys;
    struct image_candidate *candidates; /* scratch */
};

static inline float image_height(const struct image *image, vec3 point) {
    return vec3_dot(image->normal, point) - image->offset;
}
