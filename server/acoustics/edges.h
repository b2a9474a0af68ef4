/* What lies beyond a surface's rims.
 *
 * Levels are not tidy: walls overlap, meet in T-junctions and are made of several meshes. So a few
 * short rays decide, all along a rim, whether sound can bend round it there (an open edge) or
 * another surface closes it off. The answers are kept until the world changes. */
#pragma once

#include "acoustics/world.h"

/* One side of a surface. */
struct face {
    struct surface surface;
    bool back;
};

/* A stretch of a rim that is open all along, or closed by one face. */
struct edge {
    vec3 start, along; /* `along` is of length 1 */
    float length;
    vec3 outward, normal; /* from the face across the rim, and off the face */
    vec3 clearance;       /* from the edge to where a path can pass it */
    bool open;
    bool thin;          /* the rim of a sheet, not of something thick */
    struct face beyond; /* that closes it, or lies round the corner of something thick */
    struct face face;
    uint32_t rim;
};

struct edges;

/* NULL when out of memory. */
struct edges *edges_create(void);
void edges_destroy(struct edges *edges);

/* Forgets what it knew if the world is another, or if it is running out of room. Edges stay valid
 * until the next call. The world must outlive their use. */
void edges_enter(struct edges *edges, const struct world *world);

/* The edges of one rim, which is counted from the facet's first. Returns their number. The rays
 * that it takes to find them are counted off `rays_left`. */
int edges_of_rim(struct edges *edges, struct face face, uint32_t rim, const struct edge **first,
                 int *rays_left);

struct face face_from_hit(const struct world *world, const struct hit *hit);
uint64_t face_key(const struct world *world, struct face face);

/* A whole rim as an edge, of which only the line is filled in. */
struct edge face_rim_line(const struct world *world, struct face face, uint32_t rim);
