/* The shape of the tables that are generated from protocol/schema into "protocol/schema.h".
 *
 * For a Struct NAME there are `struct wire_NAME`, `wire_NAME_defaults` and `wire_NAME_type`.
 * A method's parameters are NAME = voice_play, its result voice_play_result, and an event
 * voice_ended_event. Beside its values each struct has two sets of flags:
 *   has.KEY     it holds a value that the caller gave; otherwise it holds the default, or zero
 *   named.KEY   the caller mentioned it: with a value, with nil, or in `reset`
 * To send an optional key, set its `has`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "protocol/value.h"

enum { WIRE_PROTOCOL = 1, WIRE_KEY_SIZE = 64 };

enum wire_type_kind {
    WIRE_TYPE_BOOL,
    WIRE_TYPE_INT,
    WIRE_TYPE_FLOAT,
    WIRE_TYPE_DOUBLE,
    WIRE_TYPE_HANDLE,
    WIRE_TYPE_NAME,
    WIRE_TYPE_TEXT,
    WIRE_TYPE_BYTES,
    WIRE_TYPE_ENUM,
    WIRE_TYPE_VECTOR,
    WIRE_TYPE_STRUCT,
    WIRE_TYPE_ONE_OF,
    WIRE_TYPE_LIST,
    WIRE_TYPE_MAP,
    WIRE_TYPE_ANY,
};

struct wire_type {
    enum wire_type_kind kind;
    bool bounded, above; /* it has a range; `low` itself is outside it */
    bool broadcast;      /* one number may stand for the vector */
    bool in_place;       /* a list that is a count and then its items, with no pointer */
    bool resettable;     /* it takes the key `reset` */
    size_t size;
    size_t count; /* of fields, names or numbers; or the most bytes or items, 0 for any */
    double low, high;
    const char *name;
    const char *const *names;
    const struct wire_field *fields;
    const void *defaults;
    const struct wire_type *element;
    size_t entry_size, value_offset; /* of a map's entries */
};

struct wire_field {
    const char *name, *doc, *unit;
    const struct wire_type *type;
    size_t offset, has_offset, named_offset;
    bool required, has_default, omit;
};

/* How a generated list or map is laid out unless it is `in_place`, and how each entry of a map
 * begins. */
struct wire_list {
    const void *items;
    size_t count;
};

struct wire_entry {
    char key[WIRE_KEY_SIZE];
    bool has;
};

struct wire_method {
    const char *name, *doc;
    const struct wire_type *params, *result; /* no result type means {} */
    size_t scene_offset;
    size_t fade_curve_offset; /* 0 for a method that takes no `fade` */
    size_t group_offset;      /* 0 for a method that makes no handle */
    bool unix_only, slow, after_earlier, blocks_later;
};

/* Whether a parameter says which scene to act on. A snapshot's `scene` can be a map instead. */
static inline bool wire_names_scene(struct wire_bytes key, const struct wire_value *value) {
    return wire_bytes_equal(key, "scene") && wire_kind(value) != WIRE_MAP;
}

struct wire_event {
    const char *doc;
    const struct wire_type *type; /* whose name is the event's */
};

/* Both are sorted by name. */
extern const struct wire_method wire_methods[];
extern const size_t wire_method_count;
extern const struct wire_event wire_events[];
extern const size_t wire_event_count;

/* NULL for an unknown name; `fault`, if given, then offers the nearest known one. */
const struct wire_method *wire_find_method(struct wire_bytes name, struct fault *fault);
const struct wire_field *wire_find_field(const struct wire_type *type, struct wire_bytes name);

/* The known key that an unknown one most likely meant, or NULL if none is close. */
const char *wire_nearest_field(const struct wire_type *type, struct wire_bytes name);

/* Such as "float" or "vector". */
const char *wire_type_name(const struct wire_type *type);

static inline bool wire_field_has(const struct wire_field *field, const void *owner) {
    return ((const bool *)owner)[field->has_offset];
}

static inline const void *wire_field_value(const struct wire_field *field, const void *owner) {
    return (const char *)owner + field->offset;
}

static inline struct wire_list wire_list_at(const struct wire_type *type, const void *value) {
    struct wire_list list = {.items = (const size_t *)value + 1};
    if (type->in_place)
        memcpy(&list.count, value, sizeof list.count);
    else
        memcpy(&list, value, sizeof list);
    return list;
}

/* The value of a list's item, or of a map's entry. */
static inline void *wire_list_value(const struct wire_type *type, const struct wire_list *list,
                                    size_t index) {
    size_t stride = type->kind == WIRE_TYPE_MAP ? type->entry_size : type->element->size;
    return (char *)list->items + index * stride + type->value_offset;
}

static inline struct wire_entry *wire_map_entry(const struct wire_type *type,
                                                const struct wire_list *map, size_t index) {
    return (struct wire_entry *)((char *)map->items + index * type->entry_size);
}
