/* A scene's geometry at one moment: its meshes, each in its place.
 *
 * A world is in metres, about an origin of its own near the geometry, so that a level far from the
 * game's origin keeps its precision. It never changes: a door that moves makes a new world from the
 * same meshes. Holds are counted on the control thread alone. */
#pragma once

#include "acoustics/mesh.h"

/* A mesh, as the game placed it. */
struct placed_mesh {
    struct mesh *mesh;
    struct affine transform; /* in world units */
};

struct instance {
    struct mesh *mesh;
    struct affine map, inverse, normal_map;
    struct bounds bounds;
};

struct world {
    int references;
    _Atomic bool abandoned; /* nobody waits for the worker's results any more */
    uint64_t version;
    vec3 origin; /* in world units */
    float meters_per_unit;
    float margin; /* metres: more than rounding can move a hit */
    struct bounds bounds;

    /* Made by world_build(). */
    struct tree *tree;
    float coarseness; /* 1 in a level. A ray in a tangle costs about so many times as much */

    uint32_t instance_count;
    struct instance instances[];
};

/* One facet of one instance. */
struct surface {
    uint32_t instance, facet;
};

static inline bool is_same_surface(struct surface a, struct surface b) {
    return a.instance == b.instance && a.facet == b.facet;
}

struct hit {
    float distance;
    vec3 normal; /* on the side that the ray came from */
    struct surface surface;
    const struct material *material;
};

/* The world has one hold, and holds its meshes. `last_origin` is that of the scene's last world, or
 * NULL. NULL when out of memory. */
struct world *world_create(const struct placed_mesh *meshes, uint32_t count, float meters_per_unit,
                           uint64_t version, const vec3 *last_origin);
void world_release(struct world *world);

/* From the game's coordinates to the world's. */
static inline vec3 world_point(const struct world *world, vec3 position) {
    return vec3_scale(vec3_sub(position, world->origin), world->meters_per_unit);
}

/* A step aside too small to hear, which takes a ray off the exact seams and corners that round
 * coordinates would put it on. */
static inline vec3 world_nudge(const struct world *world) {
    return vec3_scale((vec3){0.53f, 0.79f, 0.31f}, world->margin);
}

/* Metres: a line with surfaces so near on both sides is in a crack, and not in an opening. */
#define WORLD_CRACK 0.004f

/* A step of that length across a line, askew to the seams of a level. */
static inline vec3 world_beside_crack(vec3 line) {
    return vec3_scale(vec3_unit(vec3_cross(line, (vec3){0.48f, 0.6f, 0.64f})), WORLD_CRACK);
}

/* ---- For a worker. All below needs world_build(). ---- */

/* Once mesh_build() has been tried on all its meshes. False when out of memory. */
bool world_build(struct world *world, struct tracer *tracer);

/* The ray's direction is of length 1. */
bool world_hit(const struct world *world, const struct ray *ray, struct hit *hit);
bool world_hit_between(const struct world *world, vec3 from, vec3 to, struct hit *hit);
bool world_blocks(const struct world *world, vec3 from, vec3 to);

/* To the first surface in a direction, or `limit`. */
float world_free_distance(const struct world *world, vec3 from, vec3 direction, float limit);

/* Where the next ray starts after a hit: just clear of the surface, and of any that meets it. */
static inline vec3 world_leave(const struct world *world, const struct ray *ray,
                               const struct hit *hit) {
    float distance = MAX(hit->distance - world->margin, 0);
    vec3 point = vec3_add_scaled(ray->origin, ray->direction, distance);
    return vec3_add_scaled(point, hit->normal, world->margin / 2);
}

/* Within this many metres, a point rests on a surface, and is on neither side of it. */
#define WORLD_CONTACT 0.005f

/* Lifts a point off any surface that it rests on, to the side where `other` is, or else `up`. */
vec3 world_lift(const struct world *world, vec3 point, vec3 other, vec3 up);

/* Moves a point until it is about `distance` from every surface, or midway between two. */
vec3 world_keep_clear(const struct world *world, vec3 point, float distance);

static inline const struct facet *world_facet(const struct world *world, struct surface surface) {
    return &world->instances[surface.instance].mesh->facets[surface.facet];
}

static inline const struct mesh *world_mesh(const struct world *world, struct surface surface) {
    return world->instances[surface.instance].mesh;
}

/* What is left of a number of rays or steps, so that they take no longer in a tangle. */
static inline int world_afford(const struct world *world, int count) {
    return (int)ceilf(count / world->coarseness);
}

/* Along the facet's normal, and as long as its area. */
static inline vec3 world_facet_area(const struct world *world, struct surface surface) {
    const struct facet *facet = world_facet(world, surface);
    const struct affine *map = &world->instances[surface.instance].normal_map;
    return vec3_scale(affine_vector(map, facet->normal), facet->area);
}

/* The same in every world that holds the mesh. */
uint64_t world_surface_key(const struct world *world, struct surface surface);
