#include "fields.h"

#include "platform/minmax.h"
#include "reply.h"
#include "status.h"

#define NO_SIZE "a struct's size is not set: start it from its _INIT macro"
enum { SMALLEST_SIZED = 8 };

/* Every field is a whole number of words, and this is several times faster than memcmp(). */
static bool same_words(const char *a, const char *b, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t))
        if (memcmp(a + at, b + at, sizeof(uint32_t)) != 0) return false;
    return true;
}

static void field_put(pinna_params *params, const struct field *field, const void *place) {
    const char *key = field->key;
    switch (field->type) {
    case FIELD_BOOL: pinna_params_bool(params, key, *(const int32_t *)place); break;
    case FIELD_INT32: pinna_params_integer(params, key, *(const int32_t *)place); break;
    case FIELD_INT64: pinna_params_integer(params, key, *(const int64_t *)place); break;
    case FIELD_FLOAT: params_float(params, key, *(const float *)place); break;
    case FIELD_DOUBLE: pinna_params_number(params, key, *(const double *)place); break;
    case FIELD_FLOATS: params_floats(params, key, place, field->size / sizeof(float)); break;
    case FIELD_CHOICE: params_choice(params, key, field->choices, *(const int32_t *)place); break;
    case FIELD_CONE: params_cone(params, key, *(const pinna_cone *)place); break;
    case FIELD_TEXT: pinna_params_text(params, key, *(const char *const *)place); break;
    case FIELD_CHARS: pinna_params_text(params, key, *(const char *)place ? place : NULL); break;
    }
}

void fields_put(pinna_params *params, const struct field *fields, const void *from,
                const void *defaults) {
    for (const struct field *field = fields; field->key; field++) {
        const char *place = (const char *)from + field->offset;
        if (defaults ? !same_words(place, (const char *)defaults + field->offset, field->size)
                     : field->offset + field->size <= sized_size(from))
            field_put(params, field, place);
    }
}

static int32_t choice_index(const char *const *choices, const struct wire_value *value) {
    for (int32_t i = 0; choices[i]; i++)
        if (wire_bytes_equal(wire_data(value), choices[i])) return i;
    return 0;
}

static void field_get(const struct field *field, const struct wire_value *value, void *place) {
    switch (field->type) {
    case FIELD_BOOL: *(int32_t *)place = wire_bool(value); break;
    case FIELD_INT32: *(int32_t *)place = (int32_t)wire_integer(value); break;
    case FIELD_INT64: *(int64_t *)place = wire_integer(value); break;
    case FIELD_FLOAT: *(float *)place = (float)wire_number(value); break;
    case FIELD_DOUBLE: *(double *)place = wire_number(value); break;
    case FIELD_FLOATS:
        for (size_t i = 0; i < field->size / sizeof(float); i++)
            ((float *)place)[i] = (float)wire_number(wire_item(value, i));
        break;
    case FIELD_CHOICE: *(int32_t *)place = choice_index(field->choices, value); break;
    case FIELD_CHARS: value_copy_text(value, place, field->size); break;
    case FIELD_CONE:
    case FIELD_TEXT: break; /* only options have these */
    }
}

void fields_get(const struct wire_value *map, const struct field *fields, void *to) {
    for (const struct field *field = fields; field->key; field++)
        if (field->offset + field->size <= sized_size(to))
            field_get(field, value_at(map, field->key), (char *)to + field->offset);
}

uint32_t sized_size(const void *sized) {
    return *(const uint32_t *)sized;
}

const void *sized_item(const void *array, uint32_t index) {
    return (const char *)array + (size_t)index * sized_size(array);
}

void sized_read(pinna_params *params, void *defaults, const void *options) {
    if (!options) return;
    if (sized_size(options) < SMALLEST_SIZED)
        params_note_mistake(params, NO_SIZE);
    else
        sized_write(defaults, sized_size(defaults), options);
}

void sized_write(void *to, uint32_t size, const void *from) {
    if (!to || size < SMALLEST_SIZED) return;
    memcpy(to, from, MIN(size, sized_size(from)));
    *(uint32_t *)to = size;
}

pinna_status sized_check(const void *result, pinna_error *error) {
    if (!result) return error_set(error, PINNA_INVALID, "the place for the result is NULL");
    return sized_size(result) < SMALLEST_SIZED ? error_set(error, PINNA_INVALID, NO_SIZE)
                                               : PINNA_OK;
}
