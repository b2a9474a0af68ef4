#include "protocol/phrase.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "platform/minmax.h"

enum { LONGEST_QUOTE = 64 };

void phrase_add(char text[PHRASE_SIZE], const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, PHRASE_SIZE - used, format, arguments);
    va_end(arguments);
}

void phrase_add_place(char text[PHRASE_SIZE], const struct place *place) {
    if (place->outer) phrase_add_place(text, place->outer);
    if (!place->key.data)
        phrase_add(text, "[%zu]", place->index);
    else
        phrase_add(text, "%s%.*s", place->outer ? "." : "",
                   (int)MIN(place->key.size, LONGEST_QUOTE), (const char *)place->key.data);
}

void phrase_add_value(char text[PHRASE_SIZE], const struct wire_value *value) {
    struct wire_bytes bytes = wire_data(value);
    switch (wire_kind(value)) {
    case WIRE_NIL: phrase_add(text, "nil"); break;
    case WIRE_BOOL: phrase_add(text, wire_bool(value) ? "true" : "false"); break;
    case WIRE_INT: phrase_add(text, "%.0f", wire_number(value)); break;
    case WIRE_FLOAT:
        if (isnan(wire_number(value)))
            phrase_add(text, "NaN");
        else
            phrase_add(text, "%.7g", wire_number(value));
        break;
    case WIRE_STR:
        phrase_add(text, "\"%.*s\"", (int)MIN(bytes.size, LONGEST_QUOTE), (const char *)bytes.data);
        break;
    case WIRE_BIN: phrase_add(text, "a bin"); break;
    case WIRE_ARRAY: phrase_add(text, "an array of %zu", wire_count(value)); break;
    case WIRE_MAP: phrase_add(text, "a map"); break;
    case WIRE_EXT: phrase_add(text, "an extension type"); break;
    }
}

void phrase_add_type(char text[PHRASE_SIZE], const struct wire_type *type) {
    switch (type->kind) {
    case WIRE_TYPE_BOOL: phrase_add(text, "true or false"); break;
    case WIRE_TYPE_INT: phrase_add(text, "a whole number"); break;
    case WIRE_TYPE_FLOAT:
    case WIRE_TYPE_DOUBLE: phrase_add(text, "a number"); break;
    case WIRE_TYPE_HANDLE: phrase_add(text, "a handle"); break;
    case WIRE_TYPE_NAME:
    case WIRE_TYPE_TEXT: phrase_add(text, "a string"); break;
    case WIRE_TYPE_BYTES: phrase_add(text, "a bin"); break;
    case WIRE_TYPE_VECTOR:
        phrase_add(text, "%san array of %zu numbers", type->broadcast ? "a number or " : "",
                   type->count);
        break;
    case WIRE_TYPE_LIST: phrase_add(text, "an array"); break;
    case WIRE_TYPE_ENUM:
    case WIRE_TYPE_ONE_OF:
        for (size_t i = 0; i < type->count; i++) {
            if (i) phrase_add(text, i + 1 < type->count ? ", " : " or ");
            if (type->names)
                phrase_add(text, "\"%s\"", type->names[i]);
            else
                phrase_add_type(text, type->fields[i].type);
        }
        break;
    default: phrase_add(text, "a map"); break;
    }
}
