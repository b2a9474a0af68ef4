/* Chooses the reader for a level's file by its extension. */
#include "common/output.h"
#include "platform/text.h"
#include "protocol/json.h"
#include "protocol/text_file.h"
#include "rooms/level_formats.h"

static bool has_extension(const struct level *level, const char *extension) {
    const char *dot = strrchr(level->path, '.');
    return dot && os_strcasecmp(dot + 1, extension) == 0;
}

static bool is_model(const struct level *level) {
    return has_extension(level, "obj") || has_extension(level, "gltf") ||
           has_extension(level, "glb");
}

static bool read_model(struct level *level, struct wire_bytes file, struct fault *fault) {
    struct mesh mesh = {0};
    bool is_read = (has_extension(level, "obj") ? level_read_obj : level_read_gltf)(
                       &mesh, level->path, file, fault) &&
                   mesh_finish(&mesh, level, fault);
    mesh_clear(&mesh);
    return is_read;
}

static bool parse(struct level *level, struct wire_bytes file, struct fault *fault) {
    if (!file.size) return fail(fault, FAULT_BAD_FILE, "the file is empty");
    if (!level->arena) return fail_no_memory(fault);
    if (is_model(level)) return read_model(level, file, fault);
    if (level_read_json(level, file, fault)) return true;
    if (!has_extension(level, "json"))
        fault_prefix(fault, "read as a JSON room, since it is not named .obj, .gltf or .glb");
    return false;
}

bool level_read(struct level *level, const char *path, double scale) {
    *level = (struct level){
        .path = path, .arena = wire_arena_create(), .params = wire_geometry_add_defaults};
    struct wire_writer file = {0};
    struct fault fault;
    size_t largest = is_model(level) ? LEVEL_LARGEST_FILE : WIRE_JSON_LARGEST;
    bool is_read = false;
    if (!text_file_read(&file, path, largest, &fault))
        complain("%s", fault.message);
    else if (!(is_read = parse(level, (struct wire_bytes){file.data, file.size}, &fault)))
        complain("%s: %s", path, fault.message);
    wire_writer_free(&file);
    for (size_t i = 0; is_read && i < level->vertex_count; i++)
        level->vertices[i] = vec3_scale(level->vertices[i], (float)scale);
    return is_read;
}
