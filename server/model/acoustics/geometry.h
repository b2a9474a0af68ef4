/* A piece of a scene's level geometry: a mesh with a handle and a transform. */
#pragma once

#include "acoustics/world.h"
#include "model/scenes/object.h"

struct acoustics;
struct state_dump;

/* Embed one to hear when a mesh is built. `fault` is NULL unless that failed, which removes it. */
struct geometry_waiter {
    void (*done)(struct geometry_waiter *waiter, const struct fault *fault);
};

struct geometry {
    struct object object;
    struct link in_acoustics, in_unbuilt;
    struct placed_mesh placed;
    bool enabled;
    bool built;
    int64_t cost; /* toward the scene's limit of triangles */
    struct geometry_waiter *waiter;
};

/* Faults as object_find(). */
struct geometry *geometry_find(const struct scene *scene, uint64_t handle, struct fault *fault);

/* `matrix` is 4 x 4, column-major. */
struct geometry *geometry_add(const struct object_terms *terms, const struct mesh_source *source,
                              const float matrix[16], bool enabled, struct fault *fault);
bool geometry_set(struct geometry *geometry, const float matrix[16], bool enabled,
                  struct fault *fault);
void geometry_free(struct geometry *geometry);

void geometry_matrix(const struct geometry *geometry, float matrix[16]);

/* Whether the mesh is too large to affect voices before a worker has built it. */
bool geometry_is_slow(const struct geometry *geometry);

/* Adds the geometry.add call that would make the mesh again to a state dump. */
void geometry_describe(const struct geometry *geometry, struct state_dump *dump);

/* Call when a job has built meshes: answers their waiters, and drops those that failed. */
void geometry_note_built(struct acoustics *acoustics);
