#include "params.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "client.h"
#include "platform/files.h"

enum { ARRAY_32 = 0xdd, MAP_32 = 0xdf, HEADER_32_SIZE = 5 };

pinna_params *pinna_params_new(void) {
    return calloc(1, sizeof(pinna_params));
}

void pinna_params_free(pinna_params *params) {
    if (params) wire_writer_free(&params->entries);
    free(params);
}

pinna_params *pinna_params_from_msgpack(const void *bytes, uint64_t count) {
    pinna_params *params = pinna_params_new();
    if (!params) return NULL;
    struct wire_arena *arena = wire_arena_create();
    const struct wire_value *map =
        arena ? wire_parse(arena, bytes, count, &(struct fault){0}) : NULL;
    if (wire_kind(map) != WIRE_MAP) params_note_mistake(params, "the bytes are no MessagePack map");
    for (size_t i = 0; wire_key(map, i); i++, params->levels->count++) {
        wire_put_value(&params->entries, wire_key(map, i));
        wire_put_value(&params->entries, wire_item(map, i));
    }
    wire_arena_free(arena);
    return params;
}

void params_note_mistake(pinna_params *params, const char *mistake) {
    if (!params->mistake) params->mistake = mistake;
}

pinna_status params_check(const pinna_params *params, const char *method, pinna_error *error) {
    if (!method) return error_set(error, PINNA_INVALID, "the method is NULL");
    if (params->entries.failed) return error_set(error, PINNA_LIMIT, "%s: out of memory", method);
    if (params->is_about_nothing)
        return error_set(error, PINNA_STALE_HANDLE, "%s: the handle is 0", method);
    const char *mistake = params->mistake;
    if (!mistake && params->depth) mistake = "a map or a list lacks its pinna_params_end()";
    return mistake ? error_set(error, PINNA_INVALID, "%s: %s", method, mistake) : PINNA_OK;
}

void params_write(struct wire_writer *writer, const pinna_params *params, uint64_t handle) {
    wire_put_map(writer, params->levels->count + (handle != 0));
    wire_put_raw(writer, params->entries.data, params->entries.size);
    if (!handle) return;
    wire_put_text(writer, "handle");
    wire_put_int(writer, (int64_t)handle);
}

/* True if the value is to be written next. */
static bool begin_entry(pinna_params *params, const char *key) {
    if (!params || params->mistake) return false;
    struct params_level *level = &params->levels[params->depth];
    if (level->is_list == (key != NULL)) {
        params_note_mistake(params, key ? "a value in a list has a key" : "a key is NULL");
        return false;
    }
    level->count++;
    if (key) wire_put_text(&params->entries, key);
    return true;
}

void pinna_params_nil(pinna_params *params, const char *key) {
    if (begin_entry(params, key)) wire_put_nil(&params->entries);
}

void pinna_params_bool(pinna_params *params, const char *key, int32_t value) {
    if (begin_entry(params, key)) wire_put_bool(&params->entries, value != 0);
}

void pinna_params_integer(pinna_params *params, const char *key, int64_t value) {
    if (begin_entry(params, key)) wire_put_int(&params->entries, value);
}

void pinna_params_number(pinna_params *params, const char *key, double value) {
    if (value == PINNA_UNSET)
        pinna_params_nil(params, key);
    else if (begin_entry(params, key))
        wire_put_double(&params->entries, value);
}

void pinna_params_text(pinna_params *params, const char *key, const char *text) {
    if (begin_entry(params, key)) wire_put_text(&params->entries, text);
}

void pinna_params_vec3(pinna_params *params, const char *key, pinna_vec3 value) {
    params_floats(params, key, (const float[]){value.x, value.y, value.z}, 3);
}

void pinna_params_bytes(pinna_params *params, const char *key, const void *bytes, uint64_t count) {
    if (!begin_entry(params, key)) return;
    if (count > INT32_MAX)
        params_note_mistake(params, "the data is over 2 GiB");
    else if (count && !bytes)
        params_note_mistake(params, "the data is NULL");
    else
        wire_put_bin(&params->entries, bytes, count);
}

static void begin_level(pinna_params *params, const char *key, bool is_list) {
    if (!begin_entry(params, key)) return;
    if (params->depth == PARAMS_DEEPEST) {
        params_note_mistake(params, "maps and lists nest too deeply");
        return;
    }
    params->levels[++params->depth] =
        (struct params_level){.header = (uint32_t)params->entries.size, .is_list = is_list};
    const uint8_t header[HEADER_32_SIZE] = {is_list ? ARRAY_32 : MAP_32};
    wire_put_raw(&params->entries, header, sizeof header);
}

void pinna_params_begin_map(pinna_params *params, const char *key) {
    begin_level(params, key, false);
}

void pinna_params_begin_list(pinna_params *params, const char *key) {
    begin_level(params, key, true);
}

void pinna_params_end(pinna_params *params) {
    if (!params || params->mistake || params->entries.failed) return;
    if (!params->depth) {
        params_note_mistake(params, "pinna_params_end() has nothing to end");
        return;
    }
    struct params_level level = params->levels[params->depth--];
    for (int i = HEADER_32_SIZE - 1; i > 0; i--, level.count >>= CHAR_BIT)
        params->entries.data[level.header + i] = (char)level.count;
}

void params_handle(pinna_params *params, const char *key, uint64_t id) {
    if (id)
        pinna_params_integer(params, key, (int64_t)id);
    else
        pinna_params_nil(params, key);
}

void params_float(pinna_params *params, const char *key, float value) {
    if (value == PINNA_UNSET)
        pinna_params_nil(params, key);
    else if (begin_entry(params, key))
        wire_put_float(&params->entries, value);
}

void params_floats(pinna_params *params, const char *key, const float *values, size_t count) {
    if (!values || *values == PINNA_UNSET)
        pinna_params_nil(params, key);
    else if (begin_entry(params, key))
        wire_put_vector(&params->entries, values, count);
}

void params_cone(pinna_params *params, const char *key, pinna_cone cone) {
    if (cone.inner == PINNA_UNSET) {
        pinna_params_nil(params, key);
        return;
    }
    pinna_params_begin_map(params, key);
    params_float(params, "inner", cone.inner);
    params_float(params, "outer", cone.outer);
    params_float(params, "outer_gain", cone.outer_gain);
    pinna_params_end(params);
}

void params_choice(pinna_params *params, const char *key, const char *const *names, int32_t value) {
    for (int32_t i = 0; names[i]; i++) {
        if (i != value) continue;
        pinna_params_text(params, key, names[i]);
        return;
    }
    params_note_mistake(params, "a choice is none of its PINNA_ constants");
}

void params_path(pinna_params *params, const char *key, pinna_client *client, const char *path) {
    char folder[OS_PATH_SIZE], absolute[2 * OS_PATH_SIZE];
    bool is_joined =
        path && *path && !os_path_is_absolute(path) && !client_is_remote(client) &&
        os_working_folder(folder) &&
        (size_t)snprintf(absolute, sizeof absolute, "%s/%s", folder, path) < sizeof absolute;
    pinna_params_text(params, key, is_joined ? absolute : path);
}
