/* A JSON room: geometry.add's keys for a mesh, with those of its material beside them. */
#include "base/numbers.h"
#include "common/output.h"
#include "protocol/codec.h"
#include "protocol/json.h"
#include "rooms/level_formats.h"

enum { VERSION = 1 };

static const char *const MESH_KEYS[] = {"vertices",  "triangles",          "material",
                                        "materials", "triangle_materials", "solid"};
static const char *const SURFACE_KEYS[] = {"absorption", "scattering", "transmission_loss"};

/* Decodes those of the room's keys that are listed. `found` is how many of them it has. */
static bool decode_keys(struct level *level, const struct wire_value *room, const char *const *keys,
                        size_t key_count, const struct wire_type *type, void *out, int *found,
                        struct fault *fault) {
    struct wire_writer writer = {0};
    size_t start = wire_begin_map(&writer);
    *found = 0;
    for (size_t i = 0; i < key_count; i++) {
        const struct wire_value *value = wire_member(room, keys[i]);
        if (!value) continue;
        wire_put_text(&writer, keys[i]);
        wire_put_value(&writer, value);
        ++*found;
    }
    wire_end_map(&writer, start, *found);
    const struct wire_value *chosen = wire_parse_written(level->arena, &writer, fault);
    wire_writer_free(&writer);
    return chosen && wire_decode(type, chosen, out, level->arena, fault);
}

/* A room may carry notes of any kind, so only a key that looks misspelt is mentioned. */
static void warn_of_misspellings(const struct level *level, const struct wire_value *room) {
    const struct wire_type *types[] = {&wire_surface_type, &wire_geometry_add_type};
    for (size_t i = 0; i < wire_count(room); i++) {
        struct wire_bytes key = wire_data(wire_key(room, i));
        if (wire_find_field(types[0], key) || wire_find_field(types[1], key)) continue;
        const char *meant = wire_nearest_field(types[0], key);
        if (!meant) meant = wire_nearest_field(types[1], key);
        if (meant && key.size > strlen("volume"))
            complain("%s: \"%.*s\" is ignored; did you mean \"%s\"?", level->path, (int)key.size,
                     (const char *)key.data, meant);
    }
}

static bool decode(struct level *level, const struct wire_value *room, struct fault *fault) {
    if (wire_kind(room) != WIRE_MAP) return fail(fault, FAULT_BAD_FILE, "a room is a JSON object");
    const struct wire_value *version = wire_member(room, "version");
    if (version && wire_kind(version) == WIRE_STR)
        return fail(fault, FAULT_BAD_FILE, "version must be a number, with no quotes");
    if (version && wire_number(version) != VERSION)
        return fail(fault, FAULT_BAD_FILE, "version must be %d, the only one that this Pinna reads",
                    VERSION);
    warn_of_misspellings(level, room);
    struct wire_geometry_add *params = &level->params;
    struct wire_surface surface;
    int found;
    if (!decode_keys(level, room, MESH_KEYS, COUNT_OF(MESH_KEYS), &wire_geometry_add_type, params,
                     &found, fault) ||
        !decode_keys(level, room, SURFACE_KEYS, COUNT_OF(SURFACE_KEYS), &wire_surface_type,
                     &surface, &found, fault))
        return false;
    if (!params->vertices.has.list || !params->triangles.has.list)
        return fail(fault, FAULT_BAD_FILE, "a room needs the lists vertices and triangles");
    if (!found) return true;
    if (params->has.material || params->has.materials)
        return fail(fault, FAULT_BAD_FILE, "give a material, or its absorption, but not both");
    params->material = (struct wire_material){.surface = surface, .has.surface = true};
    params->has.material = true;
    return true;
}

static bool copy_triangles(struct level *level, struct fault *fault) {
    for (size_t i = 0; i < level->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            float index = level->params.triangles.list.items[i][corner];
            if (index >= (float)level->vertex_count || index != floorf(index))
                return fail(fault, FAULT_BAD_FILE,
                            "triangles[%zu] has the index %g, but the vertices are 0 to %zd", i,
                            index, level->vertex_count - 1);
            level->triangles[i][corner] = (uint32_t)index;
        }
    }
    return true;
}

bool level_read_json(struct level *level, struct wire_bytes file, struct fault *fault) {
    const struct wire_value *room = wire_json_parse(level->arena, file.data, file.size, fault);
    if (!room || !decode(level, room, fault)) return false;
    level->vertex_count = level->params.vertices.list.count;
    level->triangle_count = level->params.triangles.list.count;
    if (!level_allocate(level, fault)) return false;
    for (size_t i = 0; i < level->vertex_count; i++)
        level->vertices[i] = vec3_from(level->params.vertices.list.items[i]);
    return copy_triangles(level, fault);
}
