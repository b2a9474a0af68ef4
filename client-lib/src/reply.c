#include "reply.h"

#include <stdlib.h>

#include "platform/minmax.h"

pinna_reply *reply_create(struct wire_bytes bytes) {
    struct wire_arena *arena = wire_arena_create();
    pinna_reply *reply = arena ? wire_arena_alloc(arena, sizeof *reply) : NULL;
    const char *copy = reply ? wire_arena_text(arena, bytes) : NULL;
    const struct wire_value *value =
        copy ? wire_parse(arena, copy, bytes.size, &(struct fault){0}) : NULL;
    if (!value) {
        wire_arena_free(arena);
        return NULL;
    }
    *reply = (pinna_reply){arena, {copy, bytes.size}, value};
    return reply;
}

void pinna_reply_free(pinna_reply *reply) {
    if (reply) wire_arena_free(reply->arena);
}

static const struct wire_value *step_into(const struct wire_value *value, const char *step,
                                          size_t length) {
    if (wire_kind(value) == WIRE_ARRAY) {
        char *end;
        unsigned long index = strtoul(step, &end, 10);
        return length && end == step + length ? wire_item(value, index) : NULL;
    }
    for (size_t i = 0; wire_key(value, i); i++) {
        struct wire_bytes key = wire_data(wire_key(value, i));
        if (key.size == length && memcmp(key.data, step, length) == 0) return wire_item(value, i);
    }
    return NULL;
}

const struct wire_value *value_at(const struct wire_value *value, const char *path) {
    while (value && path && *path) {
        size_t length = strcspn(path, ".");
        const struct wire_value *next = step_into(value, path, length);
        if (!next && path[length]) { /* a key may have a dot in it, as a method's name does */
            length += 1 + strcspn(path + length + 1, ".");
            next = step_into(value, path, length);
        }
        value = next;
        path += length + (path[length] == '.');
    }
    return value;
}

void value_copy_text(const struct wire_value *value, char *text, size_t capacity) {
    if (!text || !capacity) return;
    struct wire_bytes bytes = wire_data(value);
    const unsigned char *data = bytes.data;
    size_t size = MIN(bytes.size, capacity - 1);
    while (size && size < bytes.size && (data[size] & 0xc0) == 0x80) size--;
    memcpy(text, data, size);
    text[size] = '\0';
}

static const struct wire_value *reply_at(const pinna_reply *reply, const char *path) {
    return reply ? value_at(reply->value, path) : NULL;
}

static bool is_number(const struct wire_value *value) {
    return wire_kind(value) == WIRE_INT || wire_kind(value) == WIRE_FLOAT;
}

double pinna_reply_number(const pinna_reply *reply, const char *path, double fallback) {
    const struct wire_value *value = reply_at(reply, path);
    if (wire_kind(value) == WIRE_BOOL) return wire_bool(value);
    return is_number(value) ? wire_number(value) : fallback;
}

int64_t pinna_reply_integer(const pinna_reply *reply, const char *path, int64_t fallback) {
    const struct wire_value *value = reply_at(reply, path);
    if (wire_kind(value) == WIRE_BOOL) return wire_bool(value);
    return is_number(value) ? wire_integer(value) : fallback;
}

uint32_t pinna_reply_count(const pinna_reply *reply, const char *path) {
    return (uint32_t)wire_count(reply_at(reply, path));
}

uint32_t pinna_reply_text(const pinna_reply *reply, const char *path, char *text,
                          uint32_t capacity) {
    const struct wire_value *value = reply_at(reply, path);
    value_copy_text(value, text, capacity);
    return (uint32_t)wire_data(value).size;
}

const void *pinna_reply_bytes(const pinna_reply *reply, const char *path, uint64_t *count) {
    struct wire_bytes bytes = wire_data(reply_at(reply, path));
    if (count) *count = bytes.size;
    return bytes.size ? bytes.data : NULL;
}

const void *pinna_reply_msgpack(const pinna_reply *reply, uint64_t *count) {
    if (count) *count = reply ? reply->bytes.size : 0;
    return reply ? reply->bytes.data : NULL;
}
