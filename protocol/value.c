#include "protocol/value.h"

#include <math.h>
#include <msgpack.h>

#include "protocol/scan.h"

/* The opaque types are msgpack-c's own, under names that keep its headers in this folder. */
static const msgpack_object *object_of(const struct wire_value *value) {
    return (const msgpack_object *)value;
}

static const struct wire_value *value_of(const msgpack_object *object) {
    return (const struct wire_value *)object;
}

enum { FIRST_CHUNK_SIZE = 2048 };

struct wire_arena *wire_arena_create(void) {
    return (struct wire_arena *)msgpack_zone_new(FIRST_CHUNK_SIZE);
}

void *wire_arena_reserve(struct wire_arena *arena, size_t size) {
    return size < SIZE_MAX / 4 ? msgpack_zone_malloc((msgpack_zone *)arena, size) : NULL;
}

void *wire_arena_alloc(struct wire_arena *arena, size_t size) {
    void *memory = wire_arena_reserve(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

char *wire_arena_text(struct wire_arena *arena, struct wire_bytes bytes) {
    char *text = wire_arena_alloc(arena, bytes.size + 1);
    if (text && bytes.size) memcpy(text, bytes.data, bytes.size);
    return text;
}

void wire_arena_free(struct wire_arena *arena) {
    msgpack_zone_free((msgpack_zone *)arena);
}

static void free_child(void *child) {
    wire_arena_free(child);
}

void wire_arena_adopt(struct wire_arena *arena, struct wire_arena *child) {
    msgpack_zone_push_finalizer((msgpack_zone *)arena, free_child, child);
}

const struct wire_value *wire_parse(struct wire_arena *arena, const void *bytes, size_t size,
                                    struct fault *fault) {
    const struct wire_scan_limits limits = {SIZE_MAX, SIZE_MAX, WIRE_SCAN_DEEPEST, NULL};
    struct wire_scan scan = {0};
    enum wire_scan_status status = wire_scan(&scan, &limits, bytes, size, fault);
    if (status == WIRE_SCAN_MORE) fault_format(fault, FAULT_INVALID, "the message is cut short");
    if (status != WIRE_SCAN_DONE) return NULL;
    msgpack_object *root = wire_arena_alloc(arena, sizeof *root);
    if (root && msgpack_unpack(bytes, scan.size, NULL, (msgpack_zone *)arena, root) > 0)
        return value_of(root);
    (void)fail_no_memory(fault);
    return NULL;
}

enum wire_kind wire_kind(const struct wire_value *value) {
    switch (value ? object_of(value)->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_NIL: return WIRE_NIL;
    case MSGPACK_OBJECT_BOOLEAN: return WIRE_BOOL;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return WIRE_INT;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return WIRE_FLOAT;
    case MSGPACK_OBJECT_STR: return WIRE_STR;
    case MSGPACK_OBJECT_BIN: return WIRE_BIN;
    case MSGPACK_OBJECT_ARRAY: return WIRE_ARRAY;
    case MSGPACK_OBJECT_MAP: return WIRE_MAP;
    default: return WIRE_EXT;
    }
}

bool wire_bool(const struct wire_value *value) {
    return wire_kind(value) == WIRE_BOOL && object_of(value)->via.boolean;
}

double wire_number(const struct wire_value *value) {
    const msgpack_object *object = object_of(value);
    if (wire_kind(value) == WIRE_FLOAT) return object->via.f64;
    if (wire_kind(value) != WIRE_INT) return 0;
    return object->type == MSGPACK_OBJECT_POSITIVE_INTEGER ? (double)object->via.u64
                                                           : (double)object->via.i64;
}

int64_t wire_integer(const struct wire_value *value) {
    double number = wire_number(value);
    if (isnan(number)) return 0;
    if (number >= 0x1p63) return INT64_MAX;
    if (number <= -0x1p63) return INT64_MIN;
    return wire_kind(value) == WIRE_INT ? object_of(value)->via.i64 : (int64_t)number;
}

struct wire_bytes wire_data(const struct wire_value *value) {
    const msgpack_object *object = object_of(value);
    if (wire_kind(value) == WIRE_STR && object->via.str.size)
        return (struct wire_bytes){object->via.str.ptr, object->via.str.size};
    if (wire_kind(value) == WIRE_BIN && object->via.bin.size)
        return (struct wire_bytes){object->via.bin.ptr, object->via.bin.size};
    return (struct wire_bytes){"", 0};
}

size_t wire_count(const struct wire_value *value) {
    if (wire_kind(value) == WIRE_ARRAY) return object_of(value)->via.array.size;
    return wire_kind(value) == WIRE_MAP ? object_of(value)->via.map.size : 0;
}

const struct wire_value *wire_item(const struct wire_value *value, size_t index) {
    if (index >= wire_count(value)) return NULL;
    const msgpack_object *object = object_of(value);
    return value_of(wire_kind(value) == WIRE_ARRAY ? &object->via.array.ptr[index]
                                                   : &object->via.map.ptr[index].val);
}

const struct wire_value *wire_key(const struct wire_value *map, size_t index) {
    if (wire_kind(map) != WIRE_MAP || index >= wire_count(map)) return NULL;
    return value_of(&object_of(map)->via.map.ptr[index].key);
}

const struct wire_value *wire_member(const struct wire_value *map, const char *key) {
    for (size_t i = 0; wire_key(map, i); i++)
        if (wire_bytes_equal(wire_data(wire_key(map, i)), key)) return wire_item(map, i);
    return NULL;
}
