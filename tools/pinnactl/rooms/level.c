#include "rooms/level.h"

#include <ctype.h>
#include <stdio.h>

#include "common/output.h"
#include "platform/text.h"
#include "protocol/codec.h"

enum { NAME_SIZE = sizeof((struct wire_material){0}).name };

bool level_has_extension(const struct level *level, const char *extension) {
    const char *dot = strrchr(level->path, '.');
    return dot && os_strcasecmp(dot + 1, extension) == 0;
}

bool level_allocate(struct level *level, struct fault *fault) {
    if (!level->triangle_count)
        return fail(fault, FAULT_BAD_FILE, "%s: it has no triangles", level->path);
    level->vertices = wire_arena_alloc(level->arena, (level->vertex_count + 1) * sizeof(vec3));
    level->triangles = wire_arena_alloc(level->arena, level->triangle_count * sizeof(uint32_t[3]));
    return (level->vertices && level->triangles) || fail_no_memory(fault);
}

void level_clear(struct level *level) {
    wire_arena_free(level->arena);
}

/* Keeps only the letters, in lower case. */
static void simplify(char simple[NAME_SIZE], const char *name) {
    for (; *name; name++)
        if (isalpha((unsigned char)*name)) *simple++ = (char)tolower((unsigned char)*name);
    *simple = 0;
}

/* Replaces a name by the longest built-in one that it holds, or else by the first. */
static void match_name(const struct level *level, char name[NAME_SIZE], const pinna_reply *known) {
    char given[NAME_SIZE], best[NAME_SIZE] = "";
    simplify(given, name);
    for (uint32_t i = 0; i < pinna_reply_count(known, "materials"); i++) {
        char key[32], built_in[NAME_SIZE], simple[NAME_SIZE];
        snprintf(key, sizeof key, "materials.%u.name", i);
        pinna_reply_text(known, key, built_in, sizeof built_in);
        simplify(simple, built_in);
        if (strstr(given, simple) && strlen(built_in) > strlen(best))
            memcpy(best, built_in, NAME_SIZE);
    }
    if (!*best) {
        pinna_reply_text(known, "materials.0.name", best, sizeof best);
        if (*name)
            complain("%s: the material \"%s\" names no built-in one, so it is %s", level->path,
                     name, best);
    }
    memcpy(name, best, NAME_SIZE);
}

static bool match_names(struct level *level, struct session *session) {
    pinna_reply *known;
    if (!session_call(session, "geometry.materials", NULL, &known)) return false;
    struct wire_material *materials = (struct wire_material *)level->params.materials.items;
    for (size_t i = 0; i < level->params.materials.count; i++)
        match_name(level, materials[i].name, known);
    pinna_reply_free(known);
    level->has_own_names = false;
    return true;
}

bool level_add(struct level *level, struct session *session, bool detach, pinna_reply **reply) {
    if (level->has_own_names && !match_names(level, session)) return false;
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
