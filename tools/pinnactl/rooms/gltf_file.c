#include "rooms/gltf_file.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "platform/files.h"
#include "protocol/json.h"
#include "protocol/text_file.h"
#include "rooms/level_formats.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, MOST_ELEMENTS = 3 * MESH_MOST_TRIANGLES };
enum component { INT8 = 5120, UINT8, INT16, UINT16, INT32, UINT32, FLOAT32 };

static uint32_t little_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

static bool split_glb(struct gltf_file *file, struct wire_bytes whole, struct wire_bytes *json,
                      struct fault *fault) {
    const uint8_t *bytes = whole.data;
    size_t end = MIN(whole.size, little_endian(bytes + 8, 4));
    *json = (struct wire_bytes){"", 0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        struct wire_bytes chunk = {bytes + at + CHUNK_HEADER, little_endian(bytes + at, 4)};
        if (chunk.size > whole.size - at - CHUNK_HEADER)
            return fail(fault, FAULT_BAD_FILE, "the file is cut short");
        if (at == GLB_HEADER) *json = chunk;
        if (!memcmp(bytes + at + 4, "BIN", 4) && !file->chunk.data) file->chunk = chunk;
        at += CHUNK_HEADER + (chunk.size + 3) / 4 * 4;
    }
    while (json->size && !((const char *)json->data)[json->size - 1]) json->size--; /* padding */
    return true;
}

static size_t count_of(const struct gltf_file *file, const char *list) {
    return wire_count(wire_member(file->json, list));
}

bool gltf_open(struct gltf_file *file, const char *path, struct wire_bytes bytes,
               struct fault *fault) {
    *file = (struct gltf_file){.path = path, .arena = wire_arena_create()};
    if (!file->arena) return fail_no_memory(fault);
    if (bytes.size >= GLB_HEADER && !memcmp(bytes.data, "glTF", 4)) {
        file->is_version_1 = little_endian((const uint8_t *)bytes.data + 4, 4) == 1;
        if (file->is_version_1) return true;
        if (!split_glb(file, bytes, &bytes, fault)) return false;
    }
    file->json = wire_json_parse_exported(file->arena, bytes.data, bytes.size, fault);
    if (!file->json) return false;
    const struct wire_value *version = wire_member(wire_member(file->json, "asset"), "version");
    struct wire_bytes text = wire_data(version);
    int64_t major = text.size ? *(const char *)text.data - '0' : wire_integer(version);
    file->is_version_1 = major == 1;
    if (major != 1 && major != 2)
        return fail(fault, FAULT_BAD_FILE, "this is not glTF 2.0: see its asset.version");
    file->buffers =
        wire_arena_alloc(file->arena, (count_of(file, "buffers") + 1) * sizeof *file->buffers);
    file->arrays =
        wire_arena_alloc(file->arena, (count_of(file, "accessors") + 1) * sizeof(double *));
    return (file->buffers && file->arrays) || fail_no_memory(fault);
}

void gltf_close(struct gltf_file *file) {
    for (size_t i = 0; file->buffers && i < count_of(file, "buffers"); i++)
        wire_writer_free(&file->buffers[i]);
    wire_arena_free(file->arena);
}

/* A count, offset or index. One that is left out is 0, and a bad one is beyond every limit. */
static uint64_t natural(const struct wire_value *value) {
    double number = wire_number(value);
    bool is_number = !value || wire_kind(value) == WIRE_INT || wire_kind(value) == WIRE_FLOAT;
    return is_number && number >= 0 && number < UINT32_MAX && number == floor(number)
               ? (uint64_t)number
               : UINT32_MAX;
}

const struct wire_value *gltf_item(const struct gltf_file *file, const char *list,
                                   const struct wire_value *index, struct fault *fault) {
    if (!index || natural(index) >= count_of(file, list) ||
        wire_kind(wire_member(file->json, list)) != WIRE_ARRAY) {
        fault_format(fault, FAULT_BAD_FILE, "there is no %s[%g]", list,
                     index ? wire_number(index) : NAN);
        return NULL;
    }
    return wire_item(wire_member(file->json, list), natural(index));
}

static bool decode_data_uri(struct wire_writer *out, const char *uri, struct fault *fault) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strstr(uri, ";base64,");
    if (!text) return fail(fault, FAULT_BAD_FILE, "a buffer's data is not in base64");
    char *bytes = wire_writer_reserve(out, strlen(text));
    if (!bytes) return fail_no_memory(fault);
    uint32_t bits = 0, held = 0;
    for (text += strlen(";base64,"); *text && *text != '='; text++) {
        const char *digit = strchr(DIGITS, *text);
        if (!digit) return fail(fault, FAULT_BAD_FILE, "a buffer's base64 is damaged");
        bits = bits << 6 | (uint32_t)(digit - DIGITS);
        if ((held += 6) >= 8) bytes[out->size++] = (char)(bits >> (held -= 8));
    }
    return true;
}

static void decode_percents(char *text) {
    char *out = text;
    for (; *text; text++) {
        *out++ = *text;
        if (*text != '%' || !isxdigit((uint8_t)text[1]) || !isxdigit((uint8_t)text[2])) continue;
        out[-1] = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
        text += 2;
    }
    *out = 0;
}

/* Not every exporter escapes a file's name, so the name is first tried as it stands. */
static bool read_beside(const struct gltf_file *file, const char *uri, struct wire_writer *out,
                        struct fault *fault) {
    int folder = os_path_is_absolute(uri) ? 0 : (int)strlen(file->path);
    while (folder && !strchr("/\\", file->path[folder - 1])) folder--;
    char path[OS_PATH_SIZE];
    if (snprintf(path, sizeof path, "%.*s%s", folder, file->path, uri) >= (int)sizeof path)
        return fail(fault, FAULT_BAD_FILE, "a buffer's path is too long");
    if (!os_path_exists(path)) {
        decode_percents(path + folder);
        for (char *slash = path + folder; (slash = strchr(slash, '\\'));) *slash = '/';
    }
    return text_file_read(out, path, LEVEL_LARGEST_FILE, fault);
}

static bool read_buffer(struct gltf_file *file, const struct wire_value *index,
                        struct wire_bytes *bytes, struct fault *fault) {
    const struct wire_value *buffer = gltf_item(file, "buffers", index, fault);
    if (!buffer) return false;
    *bytes = file->chunk;
    if (!wire_member(buffer, "uri")) return true;
    struct wire_writer *loaded = &file->buffers[natural(index)];
    if (!loaded->size) {
        const char *uri = wire_arena_text(file->arena, wire_data(wire_member(buffer, "uri")));
        if (!uri) return fail_no_memory(fault);
        if (!(strncmp(uri, "data:", 5) ? read_beside(file, uri, loaded, fault)
                                       : decode_data_uri(loaded, uri, fault)))
            return false;
    }
    *bytes = (struct wire_bytes){loaded->data, loaded->size};
    return true;
}

/* How the numbers of an array are stored. */
struct storage {
    uint64_t component;
    size_t width;
    bool is_normalized;
};

static size_t size_of(struct storage storage) {
    return storage.component <= UINT8 ? 1 : storage.component <= UINT16 ? 2 : 4;
}

static double number_at(const uint8_t *bytes, struct storage storage) {
    uint32_t bits = little_endian(bytes, size_of(storage));
    if (storage.component == FLOAT32) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    double range = (double)(1ull << 8 * size_of(storage));
    if (storage.component % 2) return storage.is_normalized ? bits / (range - 1) : bits;
    double number = bits >= range / 2 ? bits - range : bits;
    return storage.is_normalized ? fmax(number / (range / 2 - 1), -1) : number;
}

/* Reads `count` elements from the `bufferView` and `byteOffset` of `source`. */
static bool read_view(struct gltf_file *file, const struct wire_value *source,
                      struct storage storage, size_t count, double *out, struct fault *fault) {
    if (storage.component < INT8 || storage.component > FLOAT32)
        return fail(fault, FAULT_BAD_FILE, "its componentType is unknown");
    const struct wire_value *view =
        gltf_item(file, "bufferViews", wire_member(source, "bufferView"), fault);
    struct wire_bytes buffer;
    if (!view || !read_buffer(file, wire_member(view, "buffer"), &buffer, fault)) return false;
    uint64_t start = natural(wire_member(view, "byteOffset"));
    uint64_t offset = natural(wire_member(source, "byteOffset"));
    uint64_t element = size_of(storage) * storage.width;
    uint64_t stride = MAX(natural(wire_member(view, "byteStride")), element);
    uint64_t end = count ? offset + (count - 1) * stride + element : 0;
    if (end > natural(wire_member(view, "byteLength")) || start + end > buffer.size)
        return fail(fault, FAULT_BAD_FILE, "it runs past the end of its buffer or bufferView");
    for (size_t i = 0; i < count; i++)
        for (size_t part = 0; part < storage.width; part++)
            *out++ = number_at((const uint8_t *)buffer.data + start + offset + i * stride +
                                   part * size_of(storage),
                               storage);
    return true;
}

/* A sparse accessor replaces some of its elements. */
static bool apply_sparse(struct gltf_file *file, const struct wire_value *sparse,
                         struct storage storage, size_t count, double *out, struct fault *fault) {
    const struct wire_value *indices = wire_member(sparse, "indices");
    struct storage index_storage = {natural(wire_member(indices, "componentType")), 1, false};
    size_t changes = natural(wire_member(sparse, "count"));
    if (changes > count) return fail(fault, FAULT_BAD_FILE, "its sparse count is too large");
    double *places = wire_arena_alloc(file->arena, (changes * (1 + storage.width) + 1) * 8);
    if (!places) return fail_no_memory(fault);
    double *values = places + changes;
    if (!read_view(file, indices, index_storage, changes, places, fault) ||
        !read_view(file, wire_member(sparse, "values"), storage, changes, values, fault))
        return false;
    for (size_t i = 0; i < changes; i++) {
        if (!(places[i] >= 0 && places[i] < (double)count))
            return fail(fault, FAULT_BAD_FILE, "a sparse index is out of range");
        memcpy(out + (size_t)places[i] * storage.width, values + i * storage.width,
               storage.width * sizeof *out);
    }
    return true;
}

static bool read_accessor(struct gltf_file *file, const struct wire_value *accessor, size_t width,
                          double **numbers, struct fault *fault) {
    const char *type = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : "VEC4";
    if (!wire_bytes_equal(wire_data(wire_member(accessor, "type")), type))
        return fail(fault, FAULT_BAD_FILE, "its type must be %s", type);
    if (*numbers) return true;
    size_t count = natural(wire_member(accessor, "count"));
    if (count > MOST_ELEMENTS)
        return fail(fault, FAULT_LIMIT, "its count must be from 0 to %d", MOST_ELEMENTS);
    *numbers = wire_arena_alloc(file->arena, (count * width + 1) * sizeof **numbers);
    if (!*numbers) return fail_no_memory(fault);
    struct storage storage = {natural(wire_member(accessor, "componentType")), width,
                              wire_bool(wire_member(accessor, "normalized"))};
    const struct wire_value *sparse = wire_member(accessor, "sparse");
    return (!wire_member(accessor, "bufferView") ||
            read_view(file, accessor, storage, count, *numbers, fault)) &&
           (!sparse || apply_sparse(file, sparse, storage, count, *numbers, fault));
}

bool gltf_read(struct gltf_file *file, const struct wire_value *index, size_t width,
               struct gltf_array *array, struct fault *fault) {
    const struct wire_value *accessor = gltf_item(file, "accessors", index, fault);
    if (!accessor) return false;
    double **numbers = &file->arrays[natural(index)];
    if (!read_accessor(file, accessor, width, numbers, fault))
        return fault_prefix(fault, "accessors[%g]", wire_number(index)), false;
    *array = (struct gltf_array){*numbers, natural(wire_member(accessor, "count"))};
    return true;
}
