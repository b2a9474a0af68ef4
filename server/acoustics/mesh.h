/* A mesh: triangles as the game gave them, and what acoustics makes of them.
 *
 * Triangles that touch and lie in one plane are merged into a facet, which reflects as one mirror.
 * A facet's outline is a list of rims, round which sound may bend. Making a mesh is quick; building
 * its facets and its tree is for a worker. Holds are counted on the control thread alone. */
#pragma once

#include <stddef.h>

#include "acoustics/bounds.h"
#include "acoustics/material.h"
#include "acoustics/tracer.h"
#include "protocol/fault.h"

/* No coordinate may be greater, in world units. */
#define MESH_MAX_COORDINATE 1e9f

/* Of a denser tangle than this, rays meet only a sample. */
#define MESH_MAX_TANGLE 512.0f

struct facet {
    vec3 normal, center;
    struct bounds bounds;
    float area;
    uint32_t first_rim, rim_count;
};

/* Two vertices. The facet lies to the left, seen from the side that its normal points to. */
struct rim {
    uint32_t from, to;
};

struct mesh {
    int references;
    bool ready;  /* the control thread has heard that it is built */
    uint64_t id; /* tells its surfaces from those of the scene's other meshes */
    bool solid;
    vec3 center; /* has been taken off the vertices, to keep their precision far from the origin;
                  * adding it back gives the very numbers that the game gave */
    struct bounds bounds;
    uint32_t vertex_count, triangle_count, material_count;
    vec3 *vertices;
    uint32_t (*triangles)[3];
    struct material *materials;
    uint32_t *triangle_materials; /* NULL when there is one material */

    /* Made by mesh_build(). */
    struct tree *tree;
    uint32_t *triangle_facets;
    struct facet *facets;
    struct rim *rims;
    uint32_t facet_count;
    float tangle;    /* how many triangles' boxes hold a typical point of it: what a ray costs */
    uint32_t stride; /* its tree has one in so many triangles: 1, unless the tangle is too dense */
};

/* The arrays of numbers need no alignment. */
struct mesh_source {
    const void *vertices;  /* three floats each */
    const void *triangles; /* three uint32_t each */
    size_t vertex_count, triangle_count;
    const struct material *materials;
    size_t material_count;
    const void *triangle_materials; /* a uint32_t for each triangle, or NULL */
    bool solid;
};

/* Gives a source the shape of a solid box, whose vertices it keeps in `corners`. */
void mesh_source_box(struct mesh_source *source, vec3 center, vec3 size, vec3 corners[8]);

/* Checks and copies the source. The mesh has one hold. */
struct mesh *mesh_create(const struct mesh_source *source, uint64_t id, struct fault *fault);
void mesh_release(struct mesh *mesh);

/* `meters` is the length of one of the mesh's own units. False when out of memory. */
bool mesh_build(struct mesh *mesh, struct tracer *tracer, float meters);

static inline const struct material *mesh_material(const struct mesh *mesh, uint32_t triangle) {
    return &mesh->materials[mesh->triangle_materials ? mesh->triangle_materials[triangle] : 0];
}

/* Twice as long as the triangle's area. */
static inline vec3 mesh_triangle_normal(const struct mesh *mesh, uint32_t triangle) {
    const uint32_t *corners = mesh->triangles[triangle];
    vec3 first = mesh->vertices[corners[0]];
    return vec3_cross(vec3_sub(mesh->vertices[corners[1]], first),
                      vec3_sub(mesh->vertices[corners[2]], first));
}
