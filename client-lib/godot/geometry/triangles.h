/* Reads the triangles of a mesh, a CSG shape, a grid map or a collision shape, a piece at a time,
 * so that a large level can be spread over several frames. */
#pragma once

#include "binding/scene_tree.h"

struct triangles {
    pinna_vec3 *vertices; /* in the node's own space */
    uint32_t *indices;
    size_t vertex_count, index_count, vertex_capacity, index_capacity;

    variant pieces;   /* an Array: a transform, then a mesh or a concave shape, and so on */
    variant surfaces; /* the arrays read so far, by mesh: a grid map uses each many times */
    int64_t next_piece;
    bool is_open; /* some piece is not the closed skin of a solid */
};

bool node_has_triangles(variant *node);

void triangles_begin(struct triangles *triangles, variant *node);
bool triangles_read_piece(struct triangles *triangles); /* false when none was left */
void triangles_free(struct triangles *triangles);
