/* The reader of each format of level, for level_read(). A fault does not name the file. */
#pragma once

#include "rooms/mesh.h"

enum { LEVEL_LARGEST_FILE = 1 << 30 };

bool level_read_json(struct level *level, struct wire_bytes file, struct fault *fault);
bool level_read_obj(struct mesh *mesh, const char *path, struct wire_bytes file,
                    struct fault *fault);
bool level_read_gltf(struct mesh *mesh, const char *path, struct wire_bytes file,
                     struct fault *fault);

/* For the glTF files that only Assimp reads. `feature` is why this one is among them. */
bool level_read_with_assimp(struct mesh *mesh, const char *path, const char *feature,
                            struct fault *fault);
