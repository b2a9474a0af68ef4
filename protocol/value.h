/* Reading MessagePack. A parsed value lives in an arena and points into the parsed bytes.
 * Each accessor takes NULL or a value of another kind, and then gives zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "protocol/fault.h"

struct wire_arena;
struct wire_value;

struct wire_bytes {
    const void *data;
    size_t size;
};

enum wire_kind {
    WIRE_NIL,
    WIRE_BOOL,
    WIRE_INT,
    WIRE_FLOAT,
    WIRE_STR,
    WIRE_BIN,
    WIRE_ARRAY,
    WIRE_MAP,
    WIRE_EXT,
};

/* Each gives NULL when out of memory. What an arena hands out is zeroed, aligned for any struct,
 * and freed with it. */
struct wire_arena *wire_arena_create(void);
void *wire_arena_alloc(struct wire_arena *arena, size_t size);
void *wire_arena_reserve(struct wire_arena *arena, size_t size); /* not zeroed, nor touched */
char *wire_arena_text(struct wire_arena *arena, struct wire_bytes bytes); /* a copy, with a NUL */
void wire_arena_free(struct wire_arena *arena);

/* Has `child` freed with `arena`. Without the memory for that, it is never freed. */
void wire_arena_adopt(struct wire_arena *arena, struct wire_arena *child);

/* Parses the one value that `bytes` begins with. No claimed count is trusted. */
const struct wire_value *wire_parse(struct wire_arena *arena, const void *bytes, size_t size,
                                    struct fault *fault);

enum wire_kind wire_kind(const struct wire_value *value);
bool wire_bool(const struct wire_value *value);
double wire_number(const struct wire_value *value);          /* of an integer or a float */
int64_t wire_integer(const struct wire_value *value);        /* likewise; it saturates */
struct wire_bytes wire_data(const struct wire_value *value); /* of a str or a bin; no NUL */

/* An array's items, or a map's entries. */
size_t wire_count(const struct wire_value *value);
const struct wire_value *wire_item(const struct wire_value *value, size_t index);
const struct wire_value *wire_key(const struct wire_value *map, size_t index);
const struct wire_value *wire_member(const struct wire_value *map, const char *key);

static inline struct wire_bytes wire_bytes_of(const char *text) {
    return (struct wire_bytes){text, strlen(text)};
}

static inline bool wire_bytes_equal(struct wire_bytes bytes, const char *text) {
    const char *data = bytes.data;
    if (!bytes.size || *data != *text) return !bytes.size && !*text;
    return strlen(text) == bytes.size && memcmp(data, text, bytes.size) == 0;
}
