/* The tracer of a build without Embree. Geometry is refused, so no tree ever exists. */
#include "acoustics/tracer.h"

#include <stddef.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool tracer_is_available(void) {
    return false;
}

struct tracer *tracer_create(void) {
    return NULL;
}

struct tree *tree_of_triangles(struct tracer *tracer, const vec3 *vertices, uint32_t vertex_count,
                               const uint32_t (*triangles)[3], uint32_t triangle_count,
                               uint32_t stride) {
    return NULL;
}

struct tree *tree_of_trees(struct tracer *tracer, const struct tree_member *members,
                           uint32_t count) {
    return NULL;
}

void tracer_destroy(struct tracer *tracer) {
}

void tree_destroy(struct tree *tree) {
}

bool tree_first_hit(const struct tree *tree, const struct ray *ray, struct tree_hit *hit) {
    return false;
}

bool tree_blocks(const struct tree *tree, const struct ray *ray) {
    return false;
}

int tree_all_hits(const struct tree *tree, const struct ray *ray, struct tree_hit *hits,
                  int capacity) {
    return 0;
}
