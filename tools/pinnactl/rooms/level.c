#include "rooms/level.h"

#include <ctype.h>
#include <stdio.h>

#include "common/output.h"
#include "protocol/codec.h"

bool level_allocate(struct level *level, struct fault *fault) {
    if (!level->triangle_count) return fail(fault, FAULT_BAD_FILE, "it has no triangles");
    level->vertices = wire_arena_alloc(level->arena, (level->vertex_count + 1) * sizeof(vec3));
    level->triangles = wire_arena_alloc(level->arena, level->triangle_count * sizeof(uint32_t[3]));
    return (level->vertices && level->triangles) || fail_no_memory(fault);
}

void level_clear(struct level *level) {
    wire_arena_free(level->arena);
}

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || byte & 0x80;
}

/* Words are parted by anything but a letter, and by capitals, as in "oldWood" and "PBRWood". */
static bool is_word_edge(const char *name, const char *at) {
    if (at == name || !is_letter(at[-1]) || !is_letter(*at)) return true;
    return isupper((unsigned char)*at) &&
           (!isupper((unsigned char)at[-1]) || islower((unsigned char)at[1]));
}

/* Whether `name` holds the built-in name as whole words, in any case, or their plural. */
static bool holds_words(const char *name, const char *built_in) {
    for (const char *start = name; *start; start++) {
        const char *at = start, *wanted = built_in;
        for (; *wanted == '_' || (*wanted && tolower((unsigned char)*at) == *wanted); wanted++) {
            at += *wanted != '_';
            while (*wanted == '_' && *at && !is_letter(*at)) at++;
        }
        if (*wanted || !is_word_edge(name, start)) continue;
        if (is_word_edge(name, at)) return true;
        if (tolower((unsigned char)*at) == 's' && is_word_edge(name, at + 1)) return true;
    }
    return false;
}

/* The longest built-in name that `name` holds, or else the first. */
static uint32_t match_name(const struct level *level, const char *name,
                           const struct wire_material *built_in, uint32_t count) {
    uint32_t best = count;
    for (uint32_t i = 0; i < count; i++)
        if (holds_words(name, built_in[i].name) &&
            (best == count || strlen(built_in[i].name) > strlen(built_in[best].name)))
            best = i;
    if (best < count) return best;
    if (*name)
        complain("%s: the material \"%s\" names no built-in one, so it is %s", level->path, name,
                 built_in[0].name);
    return 0;
}

/* Gives each triangle the built-in material that its own name stands for. */
static bool match_names(struct level *level, struct session *session) {
    pinna_reply *known;
    if (!session_call(session, "geometry.materials", NULL, &known)) return false;
    uint32_t count = pinna_reply_count(known, "materials");
    struct wire_material *built_in = wire_arena_alloc(level->arena, (count + 1) * sizeof *built_in);
    uint32_t *matches = wire_arena_alloc(level->arena, level->name_count * sizeof *matches);
    for (uint32_t i = 0; built_in && i < count; i++) {
        char key[32];
        snprintf(key, sizeof key, "materials.%u.name", i);
        pinna_reply_text(known, key, built_in[i].name, sizeof built_in[i].name);
        built_in[i].has.name = true;
    }
    pinna_reply_free(known);
    if (!built_in || !matches) return complain("out of memory"), false;
    for (size_t i = 0; i < level->name_count; i++)
        matches[i] = match_name(level, level->names[i], built_in, count);
    uint32_t *indices = level->triangle_names;
    for (size_t i = 0; i < level->triangle_count; i++) indices[i] = matches[indices[i]];
    struct wire_geometry_add *params = &level->params;
    params->materials.items = built_in, params->materials.count = count;
    params->triangle_materials = (struct wire_triangle_materials){
        .packed = {indices, level->triangle_count * sizeof *indices}, .has.packed = true};
    params->has.materials = params->has.triangle_materials = true;
    level->names = NULL;
    return true;
}

bool level_add(struct level *level, struct session *session, bool detach, pinna_reply **reply) {
    if (level->names && !match_names(level, session)) return false;
    struct wire_geometry_add params = level->params;
    params.vertices = (struct wire_vertices){
        .packed = {level->vertices, level->vertex_count * sizeof(vec3)}, .has.packed = true};
    params.triangles = (struct wire_triangles){
        .packed = {level->triangles, level->triangle_count * sizeof(uint32_t[3])},
        .has.packed = true};
    params.detach = detach;
    params.has.vertices = params.has.triangles = params.has.detach = true;
    struct wire_writer writer = {0};
    wire_encode_given(&writer, &wire_geometry_add_type, &params);
    pinna_params *packed =
        writer.failed ? NULL : pinna_params_from_msgpack(writer.data, writer.size);
    wire_writer_free(&writer);
    if (!packed) complain("out of memory");
    return packed && session_call(session, "geometry.add", packed, reply);
}
