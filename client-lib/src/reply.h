/* A reply: a result or an event's parameters, parsed, in memory of its own. */
#pragma once

#include <pinna.h>

#include "protocol/value.h"

struct pinna_reply {
    struct wire_arena *arena; /* holds the bytes, the value and this struct */
    struct wire_bytes bytes;
    const struct wire_value *value;
};

/* Copies and parses one value. NULL when out of memory. */
pinna_reply *reply_create(struct wire_bytes bytes);

/* The value at a dotted path, or NULL. */
const struct wire_value *value_at(const struct wire_value *value, const char *path);

/* Copies whole characters of a str, always terminated. */
void value_copy_text(const struct wire_value *value, char *text, size_t capacity);
