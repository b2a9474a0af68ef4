/* Converts between MessagePack values and the structs that are generated from the schema, by
 * walking the tables of table.h. Messages, banks, the configuration and flags all go through it. */
#pragma once

#include "protocol/table.h"
#include "protocol/writer.h"

/* Checks `value` and fills `out`, with defaults for what is absent. Text and lists go to the
 * arena; bytes stay where they were parsed. A fault's message starts with the key's path. */
bool wire_decode(const struct wire_type *type, const struct wire_value *value, void *out,
                 struct wire_arena *arena, struct fault *fault);

/* The same, but it carries on past a bad key, and reports each one. A bad real number reads as
 * NaN; any other bad value stays unset. */
typedef void wire_report(void *context, const struct fault *fault);
bool wire_decode_all(const struct wire_type *type, const struct wire_value *value, void *out,
                     struct wire_arena *arena, wire_report *report, void *context);

/* Writes every key; an optional one without its `has` is nil. */
void wire_encode(struct wire_writer *writer, const struct wire_type *type, const void *value);

/* Writes only the keys that are required or have their `has`: what a caller would have sent. */
void wire_encode_given(struct wire_writer *writer, const struct wire_type *type, const void *value);

/* Applies the named keys of `change` to `stored`: nested structs merge, and all else replaces.
 * Text, lists and maps are shared with `change`, not copied. */
void wire_merge(const struct wire_type *type, void *stored, const void *change);

/* A deep copy in one block for free(), or NULL. Keys of type Anything become NULL. */
void *wire_clone(const struct wire_type *type, const void *value);

/* Visits each non-zero handle in `value`, nested ones too. */
void wire_each_handle(const struct wire_type *type, const void *value,
                      void (*visit)(void *context, uint64_t handle), void *context);
