/* The public option and result structs, to and from the wire by tables of their fields.
 * The tables are generated (tables.h): client-lib/codegen/bindings.py lists the structs.
 *
 * Each struct starts with the size that its caller was compiled with, which may be less or more
 * than this library's. Only the part that both know is touched. */
#pragma once

#include "params.h"

enum field_type {
    FIELD_BOOL,
    FIELD_INT32,
    FIELD_INT64, /* handles too */
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_FLOATS, /* a vector, or a value for each band */
    FIELD_CHOICE,
    FIELD_CONE,
    FIELD_TEXT,  /* a pointer */
    FIELD_CHARS, /* an array */
};

/* A table ends with a NULL key. In a result, a key may be a dotted path. */
struct field {
    const char *key;
    enum field_type type;
    uint16_t offset, size;
    const char *const *choices;
};

#define FIELD(key, owner, member, type, choices)                                                   \
    { key, type, offsetof(owner, member), sizeof((owner){0}.member), choices }

/* Adds the fields that differ from `defaults`; or with NULL all that fit in the struct's size, the
 * unset ones as nil. */
void fields_put(pinna_params *params, const struct field *fields, const void *from,
                const void *defaults);

/* Fills the fields that fit in the caller's struct, with 0 where the map has none. */
void fields_get(const struct wire_value *map, const struct field *fields, void *to);

/* Lays the caller's options, which may be NULL, over a struct that holds the defaults. */
void sized_read(pinna_params *params, void *defaults, const void *options);

/* Copies as much of `from` as a struct of `size` bytes holds, and sets that size. */
void sized_write(void *to, uint32_t size, const void *from);

uint32_t sized_size(const void *sized);

/* An item of the caller's array, whose first item tells the size of all. */
const void *sized_item(const void *array, uint32_t index);

/* PINNA_INVALID for a result struct that is NULL or has no size. */
pinna_status sized_check(const void *result, pinna_error *error);
