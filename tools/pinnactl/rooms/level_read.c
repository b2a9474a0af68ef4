/* Chooses the reader for a level's file by its extension. */
#include <errno.h>

#include "common/output.h"
#include "platform/files.h"
#include "rooms/level.h"

static bool read_file(struct level *level, struct fault *fault) {
    struct os_file_status status;
    if (!os_path_status(level->path, &status))
        return fault_from_errno(fault, errno, level->path), false;
    if (status.kind != OS_FILE_REGULAR)
        return fail(fault, FAULT_BAD_FILE, "%s: not a regular file", level->path);
    if (!status.size) return fail(fault, FAULT_BAD_FILE, "%s: the file is empty", level->path);
    if (!level->arena) return fail_no_memory(fault);
    bool is_model = level_has_extension(level, "obj") || level_has_extension(level, "gltf") ||
                    level_has_extension(level, "glb");
    if (is_model) return level_read_model(level, fault);
    if (level_read_json(level, fault)) return true;
    if (!level_has_extension(level, "json"))
        fault_prefix(fault, "read as a JSON room, since it is not named .obj, .gltf or .glb");
    return false;
}

bool level_read(struct level *level, const char *path, double scale) {
    *level = (struct level){
        .path = path, .arena = wire_arena_create(), .params = wire_geometry_add_defaults};
    struct fault fault;
    if (!read_file(level, &fault)) {
        complain("%s", fault.message);
        return false;
    }
    for (size_t i = 0; i < level->vertex_count; i++)
        level->vertices[i] = vec3_scale(level->vertices[i], (float)scale);
    return true;
}
