/* Rays against triangles: all that acoustics asks of Embree.
 *
 * A tree holds either triangles, or other trees that are each placed by a map. It never changes
 * once built, and any thread may then trace it. */
#pragma once

#include <stdint.h>

#include "acoustics/affine.h"

struct tracer;
struct tree;

/* The points origin + t * direction, for t from 0 to `length`. */
struct ray {
    vec3 origin, direction;
    float length;
};

struct tree_hit {
    float distance;
    uint32_t member; /* of a tree of trees */
    uint32_t triangle;
};

struct tree_member {
    const struct tree *tree; /* or NULL, to leave it out */
    struct affine map;
};

/* False in a build without Embree, where nothing else here may be called. */
bool tracer_is_available(void);

/* These three give NULL when out of memory. A tracer builds one tree at a time. */
struct tracer *tracer_create(void);
/* Both arrays must outlive the tree, and `vertices` needs one spare element at its end. The tree
 * holds every `stride`th triangle, and its hits count only those. */
struct tree *tree_of_triangles(struct tracer *tracer, const vec3 *vertices, uint32_t vertex_count,
                               const uint32_t (*triangles)[3], uint32_t triangle_count,
                               uint32_t stride);
struct tree *tree_of_trees(struct tracer *tracer, const struct tree_member *members,
                           uint32_t count);

/* NULL is harmless. Trees may outlive their tracer. */
void tracer_destroy(struct tracer *tracer);
void tree_destroy(struct tree *tree);

bool tree_first_hit(const struct tree *tree, const struct ray *ray, struct tree_hit *hit);
bool tree_blocks(const struct tree *tree, const struct ray *ray);

/* Up to `capacity` of the triangles that the ray crosses, in no order, and some perhaps twice. */
int tree_all_hits(const struct tree *tree, const struct ray *ray, struct tree_hit *hits,
                  int capacity);
