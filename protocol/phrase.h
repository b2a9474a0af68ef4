/* Builds the parts of an error message that describe a value: where it lies, what it is, and what
 * its type allows. */
#pragma once

#include "protocol/table.h"
#include "protocol/value.h"

/* The path to a value, as a chain of keys and indices. It becomes text only for an error. */
struct place {
    const struct place *outer;
    struct wire_bytes key; /* none for an item of a list */
    size_t index;
};

enum { PHRASE_SIZE = 256 };

/* Each adds as much as fits to the text that is there. */
void phrase_add(char text[PHRASE_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void phrase_add_place(char text[PHRASE_SIZE], const struct place *place);
void phrase_add_value(char text[PHRASE_SIZE], const struct wire_value *value);
void phrase_add_type(char text[PHRASE_SIZE], const struct wire_type *type);
