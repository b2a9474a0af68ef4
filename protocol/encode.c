/* From a generated struct to MessagePack. */
#include <math.h>

#include "protocol/codec.h"

/* 0.3f as 0.3, not 0.30000001192: a client reads back the number that it sent. */
static double shortest_decimal(float value) {
    float size = fabsf(value);
    if (!(size > 1e-12f && size < 1e7f) || value == floorf(value)) return value;
    double scale = 1;
    while (size * scale < 1e5) scale *= 10;
    for (int digits = 6; digits <= 8; digits++, scale *= 10) {
        double rounded = round(value * scale) / scale;
        if ((float)rounded == value) return rounded;
    }
    return value;
}

static void encode(struct wire_writer *writer, const struct wire_type *type, const void *value,
                   bool given_only);

static bool is_set(const struct wire_field *field, const void *owner, bool given_only) {
    return field->required || wire_field_has(field, owner) || (field->has_default && !given_only);
}

static void encode_struct(struct wire_writer *writer, const struct wire_type *type,
                          const void *value, bool given_only) {
    size_t count = 0;
    for (const struct wire_field *field = type->fields; field < type->fields + type->count; field++)
        count += is_set(field, value, given_only) || !(given_only || field->omit);
    wire_put_map(writer, count);
    for (size_t i = 0; i < type->count; i++) {
        const struct wire_field *field = &type->fields[i];
        bool set = is_set(field, value, given_only);
        if (!set && (given_only || field->omit)) continue;
        wire_put_text(writer, field->name);
        if (set)
            encode(writer, field->type, wire_field_value(field, value), given_only);
        else
            wire_put_nil(writer);
    }
}

static void encode_one_of(struct wire_writer *writer, const struct wire_type *type,
                          const void *value, bool given_only) {
    for (size_t i = 0; i < type->count; i++) {
        const struct wire_field *field = &type->fields[i];
        if (!wire_field_has(field, value)) continue;
        encode(writer, field->type, wire_field_value(field, value), given_only);
        return;
    }
    wire_put_nil(writer);
}

static void encode_items(struct wire_writer *writer, const struct wire_type *type,
                         const void *value, bool given_only) {
    struct wire_list list = wire_list_at(type, value);
    bool is_map = type->kind == WIRE_TYPE_MAP;
    (is_map ? wire_put_map : wire_put_array)(writer, list.count);
    for (size_t i = 0; i < list.count; i++) {
        if (is_map) wire_put_clean_text(writer, wire_map_entry(type, &list, i)->key);
        if (is_map && !wire_map_entry(type, &list, i)->has)
            wire_put_nil(writer);
        else
            encode(writer, type->element, wire_list_value(type, &list, i), given_only);
    }
}

static void encode(struct wire_writer *writer, const struct wire_type *type, const void *value,
                   bool given_only) {
    const struct wire_bytes *bytes = value;
    const char *const *text = value;
    switch (type->kind) {
    case WIRE_TYPE_BOOL: wire_put_bool(writer, *(const bool *)value); break;
    case WIRE_TYPE_INT:
    case WIRE_TYPE_HANDLE: wire_put_int(writer, *(const int64_t *)value); break;
    case WIRE_TYPE_FLOAT: wire_put_double(writer, shortest_decimal(*(const float *)value)); break;
    case WIRE_TYPE_DOUBLE: wire_put_double(writer, *(const double *)value); break;
    case WIRE_TYPE_NAME: wire_put_clean_text(writer, value); break;
    case WIRE_TYPE_TEXT:
        if (*text)
            wire_put_clean_text(writer, *text);
        else
            wire_put_nil(writer);
        break;
    case WIRE_TYPE_BYTES: wire_put_bin(writer, bytes->data, bytes->size); break;
    case WIRE_TYPE_ENUM: wire_put_text(writer, type->names[*(const int *)value]); break;
    case WIRE_TYPE_VECTOR:
        wire_put_array(writer, type->count);
        for (size_t i = 0; i < type->count; i++)
            wire_put_double(writer, shortest_decimal(((const float *)value)[i]));
        break;
    case WIRE_TYPE_STRUCT: encode_struct(writer, type, value, given_only); break;
    case WIRE_TYPE_ONE_OF: encode_one_of(writer, type, value, given_only); break;
    case WIRE_TYPE_LIST:
    case WIRE_TYPE_MAP: encode_items(writer, type, value, given_only); break;
    case WIRE_TYPE_ANY: wire_put_value(writer, *(const struct wire_value *const *)value); break;
    }
}

void wire_encode(struct wire_writer *writer, const struct wire_type *type, const void *value) {
    encode(writer, type, value, false);
}

void wire_encode_given(struct wire_writer *writer, const struct wire_type *type,
                       const void *value) {
    encode(writer, type, value, true);
}
