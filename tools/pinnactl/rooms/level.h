/* A level read from a file: OBJ, glTF, or a JSON room. A function that fails and takes no
 * fault has printed why. */
#pragma once

#include "base/vec3.h"
#include "common/session.h"
#include "protocol/schema.h"

struct level {
    const char *path;
    struct wire_arena *arena; /* holds all the rest */
    vec3 *vertices;
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    struct wire_geometry_add params; /* its materials */
    bool has_own_names;              /* those names are the file's, and not yet built-in ones */
};

/* Multiplies its coordinates by `scale`. Call level_clear() whatever it returns. */
bool level_read(struct level *level, const char *path, double scale);
void level_clear(struct level *level);

/* Adds it to the session's scene. `reply` may be NULL. */
bool level_add(struct level *level, struct session *session, bool detach, pinna_reply **reply);

/* The reader of each format, for level_read(). */
bool level_read_json(struct level *level, struct fault *fault);
bool level_read_model(struct level *level, struct fault *fault);

/* Allocates `vertices` and `triangles`, once their counts are set. */
bool level_allocate(struct level *level, struct fault *fault);

/* Ignores case. */
bool level_has_extension(const struct level *level, const char *extension);
