/* A level read from a file: OBJ, glTF, or a JSON room. A function that fails and takes no
 * fault has printed why. */
#pragma once

#include "base/vec3.h"
#include "common/session.h"
#include "protocol/schema.h"

typedef char level_material_name[128];

struct level {
    const char *path;
    struct wire_arena *arena; /* holds all the rest */
    vec3 *vertices;
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    struct wire_geometry_add params; /* a JSON room's materials */
    level_material_name *names;      /* an OBJ or glTF file's own names for its materials */
    uint32_t *triangle_names;        /* each triangle's index into `names` */
    size_t name_count;
};

/* Multiplies its coordinates by `scale`. Call level_clear() whatever it returns. */
bool level_read(struct level *level, const char *path, double scale);
void level_clear(struct level *level);

/* Adds it to the session's scene. `reply` may be NULL. */
bool level_add(struct level *level, struct session *session, bool detach, pinna_reply **reply);

/* Allocates `vertices` and `triangles`, once their counts are set. */
bool level_allocate(struct level *level, struct fault *fault);
