/* From a parsed value to a generated struct: every check of types and ranges is here. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/codec.h"
#include "protocol/escape.h"
#include "protocol/phrase.h"

struct decoder {
    struct wire_arena *arena;
    wire_report *report;
    void *context;
    bool carries_on;
};

static bool reject(const struct decoder *decoder, const struct place *place, const char *format,
                   ...) __attribute__((format(printf, 3, 4)));

static bool reject(const struct decoder *decoder, const struct place *place, const char *format,
                   ...) {
    char where[PHRASE_SIZE] = "", what[2 * PHRASE_SIZE];
    if (place) phrase_add_place(where, place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    struct fault fault;
    fault_format(&fault, FAULT_INVALID, "%s %s", place ? where : "the top level", what);
    decoder->report(decoder->context, &fault);
    return false;
}

static bool reject_value(const struct decoder *decoder, const struct place *place,
                         const char *wanted, const struct wire_value *value) {
    char got[PHRASE_SIZE] = "";
    phrase_add_value(got, value);
    return reject(decoder, place, "must be %s, got %s", wanted, got);
}

static bool reject_type(const struct decoder *decoder, const struct place *place,
                        const struct wire_type *type, const struct wire_value *value) {
    char wanted[PHRASE_SIZE] = "";
    phrase_add_type(wanted, type);
    return reject_value(decoder, place, wanted, value);
}

static bool reject_key(const struct decoder *decoder, const struct place *place,
                       const struct wire_type *type) {
    const char *nearest = wire_nearest_field(type, place->key);
    if (!nearest) return reject(decoder, place, "is not a known key");
    return reject(decoder, place, "is not a known key; did you mean \"%s\"?", nearest);
}

static void *checked(const struct decoder *decoder, void *memory) {
    if (!memory) {
        struct fault fault;
        (void)fail_no_memory(&fault);
        decoder->report(decoder->context, &fault);
    }
    return memory;
}

static bool is_number(const struct wire_value *value) {
    return wire_kind(value) == WIRE_INT || wire_kind(value) == WIRE_FLOAT;
}

/* Whether the value is of the type's kind, whatever its range or contents. */
static bool fits(const struct wire_type *type, const struct wire_value *value) {
    enum wire_kind kind = wire_kind(value);
    switch (type->kind) {
    case WIRE_TYPE_BOOL: return kind == WIRE_BOOL;
    case WIRE_TYPE_INT:
    case WIRE_TYPE_HANDLE:
        return is_number(value) && wire_number(value) == floor(wire_number(value));
    case WIRE_TYPE_FLOAT:
    case WIRE_TYPE_DOUBLE: return is_number(value);
    case WIRE_TYPE_NAME:
    case WIRE_TYPE_TEXT:
    case WIRE_TYPE_ENUM: return kind == WIRE_STR;
    case WIRE_TYPE_BYTES: return kind == WIRE_BIN || kind == WIRE_STR;
    case WIRE_TYPE_VECTOR:
        return kind == WIRE_ARRAY ? wire_count(value) == type->count
                                  : type->broadcast && is_number(value);
    case WIRE_TYPE_STRUCT:
    case WIRE_TYPE_MAP: return kind == WIRE_MAP || (kind == WIRE_ARRAY && !wire_count(value));
    case WIRE_TYPE_LIST: return kind == WIRE_ARRAY || (kind == WIRE_MAP && !wire_count(value));
    default: return true;
    }
}

static bool decode_number(const struct decoder *decoder, const struct place *place,
                          const struct wire_type *type, const struct wire_value *value,
                          double *out) {
    double number = wire_number(value);
    if (!is_number(value)) return reject_value(decoder, place, "a number", value);
    if (!isfinite(number)) return reject_value(decoder, place, "a finite number", value);
    *out = number;
    if (!type->bounded) return true;
    /* A bound such as 0.01 must pass when it is sent as a float32, which falls just outside. */
    bool whole = type->kind == WIRE_TYPE_INT || type->kind == WIRE_TYPE_HANDLE;
    if (!whole && number == (float)type->low) *out = type->low;
    if (!whole && number == (float)type->high) *out = type->high;
    bool inside = *out >= type->low && *out <= type->high;
    if (inside && (!type->above || (float)*out > (float)type->low)) return true;
    if (type->kind == WIRE_TYPE_HANDLE) return reject_type(decoder, place, type, value);
    char range[PHRASE_SIZE] = "";
    phrase_add(range, type->above ? "above %.16g and at most %.16g" : "%.16g to %.16g", type->low,
               type->high);
    return reject_value(decoder, place, range, value);
}

static bool decode_scalar(const struct decoder *decoder, const struct place *place,
                          const struct wire_type *type, const struct wire_value *value, void *out) {
    double number = 0;
    if (!decode_number(decoder, place, type, value, &number)) return false;
    if (type->kind == WIRE_TYPE_FLOAT)
        *(float *)out = (float)number;
    else if (type->kind == WIRE_TYPE_DOUBLE)
        *(double *)out = number;
    else
        *(int64_t *)out = wire_integer(value);
    return true;
}

static bool decode_vector(const struct decoder *decoder, const struct place *place,
                          const struct wire_type *type, const struct wire_value *value,
                          float *out) {
    bool single = is_number(value);
    for (size_t i = 0; i < type->count; i++) {
        const struct place inner = {place, .index = i};
        double number = 0;
        if (!decode_number(decoder, single ? place : &inner, type,
                           single ? value : wire_item(value, i), &number))
            return false;
        out[i] = (float)number;
    }
    return true;
}

static bool check_text(const struct decoder *decoder, const struct place *place,
                       struct wire_bytes text, size_t most) {
    if (text.size > most)
        return reject(decoder, place, "must be at most %zu bytes, got %zu", most, text.size);
    return !memchr(text.data, 0, text.size) || reject(decoder, place, "must hold no NUL");
}

static bool decode_name(const struct decoder *decoder, const struct place *place,
                        struct wire_bytes text, size_t most, char *out) {
    if (!check_text(decoder, place, text, most)) return false;
    if (utf8_valid_prefix(text.data, text.size) < text.size)
        return reject(decoder, place, "must be UTF-8");
    memset(out, 0, most + 1);
    memcpy(out, text.data, text.size);
    return true;
}

/* Not held to UTF-8, because a path need not be. */
static bool decode_text(const struct decoder *decoder, const struct place *place,
                        struct wire_bytes text, size_t most, const char **out) {
    if (!check_text(decoder, place, text, most)) return false;
    char *copy = checked(decoder, wire_arena_alloc(decoder->arena, text.size + 1));
    if (copy) *out = memcpy(copy, text.data, text.size);
    return copy != NULL;
}

static bool decode(const struct decoder *decoder, const struct place *place,
                   const struct wire_type *type, const struct wire_value *value, void *out);

/* `path` is a key, or keys joined by dots to reach into nested maps. */
static bool reset_key(const struct decoder *decoder, const struct place *outer,
                      const struct wire_type *type, struct wire_bytes path, char *out) {
    const char *dot = memchr(path.data, '.', path.size);
    size_t length = dot ? (size_t)(dot - (const char *)path.data) : path.size;
    const struct place place = {outer, {path.data, length}, 0};
    const struct wire_field *field = wire_find_field(type, place.key);
    if (!field) return reject_key(decoder, &place, type);
    if (field->required) return reject(decoder, &place, "has no default");
    if (!dot && out[field->has_offset]) return reject(decoder, &place, "is also given a value");
    if (dot && field->type->kind != WIRE_TYPE_STRUCT)
        return reject(decoder, &place, "has no keys of its own");
    bool reset_whole = out[field->named_offset] && !out[field->has_offset];
    out[field->named_offset] = true;
    if (!dot) return true;
    out[field->has_offset] = (char)!reset_whole;
    return reset_key(decoder, &place, field->type,
                     (struct wire_bytes){dot + 1, path.size - length - 1}, out + field->offset);
}

static bool decode_reset(const struct decoder *decoder, const struct wire_type *type,
                         const struct wire_value *keys, char *out) {
    const struct place place = {.key = wire_bytes_of("reset")};
    if (wire_kind(keys) != WIRE_NIL && !fits(&(struct wire_type){.kind = WIRE_TYPE_LIST}, keys))
        return reject_value(decoder, &place, "an array of keys", keys);
    for (size_t i = 0; i < wire_count(keys); i++) {
        const struct wire_value *key = wire_item(keys, i);
        if (wire_kind(key) != WIRE_STR) return reject_value(decoder, &place, "keys", key);
        if (!reset_key(decoder, &place, type, wire_data(key), out)) return false;
    }
    return true;
}

static bool decode_field(const struct decoder *decoder, const struct place *place,
                         const struct wire_field *field, const struct wire_value *value,
                         char *out) {
    if (out[field->named_offset]) return reject(decoder, place, "is given twice");
    out[field->named_offset] = true;
    if (wire_kind(value) == WIRE_NIL && !field->required) return true;
    bool good = decode(decoder, place, field->type, value, out + field->offset);
    /* What is sound in a faulty list or map is still there to be checked further. */
    bool has_parts = field->type->kind >= WIRE_TYPE_STRUCT && fits(field->type, value);
    bool is_real = field->type->kind == WIRE_TYPE_FLOAT || field->type->kind == WIRE_TYPE_DOUBLE;
    out[field->has_offset] = (char)(good || has_parts || is_real);
    return good;
}

static bool decode_struct(const struct decoder *decoder, const struct place *place,
                          const struct wire_type *type, const struct wire_value *value, char *out) {
    const struct wire_value *reset = NULL;
    bool good = true;
    for (size_t i = 0; i < wire_count(value) && (good || decoder->carries_on); i++) {
        if (wire_kind(wire_key(value, i)) != WIRE_STR)
            return reject_value(decoder, place, "keyed by strings", wire_key(value, i));
        const struct place inner = {place, wire_data(wire_key(value, i)), 0};
        const struct wire_field *field = wire_find_field(type, inner.key);
        if (field)
            good &= decode_field(decoder, &inner, field, wire_item(value, i), out);
        else if (!type->resettable || !wire_bytes_equal(inner.key, "reset"))
            good = reject_key(decoder, &inner, type);
        else if (reset)
            good = reject(decoder, &inner, "is given twice");
        else
            reset = wire_item(value, i);
    }
    for (size_t i = 0; i < type->count && (good || decoder->carries_on); i++) {
        const struct wire_field *field = &type->fields[i];
        if (field->required && !out[field->named_offset])
            good = reject(decoder, &(struct place){place, wire_bytes_of(field->name), 0},
                          "is required");
    }
    return good && (!reset || decode_reset(decoder, type, reset, out));
}

static bool decode_one_of(const struct decoder *decoder, const struct place *place,
                          const struct wire_type *type, const struct wire_value *value, char *out) {
    memcpy(out, type->defaults, type->size);
    for (size_t i = 0; i < type->count; i++)
        if (fits(type->fields[i].type, value))
            return decode_field(decoder, place, &type->fields[i], value, out);
    return reject_type(decoder, place, type, value);
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool check_distinct_keys(const struct decoder *decoder, const struct place *place,
                                const struct wire_type *type, const struct wire_list *map) {
    const char **keys =
        checked(decoder, wire_arena_alloc(decoder->arena, map->count * sizeof *keys));
    if (!keys) return false;
    for (size_t i = 0; i < map->count; i++) keys[i] = wire_map_entry(type, map, i)->key;
    qsort(keys, map->count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < map->count; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0)
            return reject(decoder, &(struct place){place, wire_bytes_of(keys[i]), 0},
                          "is given twice");
    return true;
}

static void start_from_defaults(const struct wire_type *type, void *out) {
    if (type->defaults) memcpy(out, type->defaults, type->size);
}

static bool decode_items(const struct decoder *decoder, const struct place *place,
                         const struct wire_type *type, const struct wire_value *value, void *out) {
    bool is_map = type->kind == WIRE_TYPE_MAP, good = true;
    struct wire_list list = {.count = wire_count(value)};
    if (type->count && list.count > type->count)
        return reject(decoder, place, "must have at most %zu items, got %zu", type->count,
                      list.count);
    /* Each item is zeroed in its turn, so a long list of one-byte junk takes no memory. */
    size_t item_size = is_map ? type->entry_size : type->element->size;
    char *items =
        type->in_place
            ? (char *)out + sizeof list.count
            : checked(decoder, wire_arena_reserve(decoder->arena, list.count * item_size));
    list.items = items;
    if (!list.items) return false;
    if (type->in_place)
        memcpy(out, &list.count, sizeof list.count);
    else
        memcpy(out, &list, sizeof list);
    for (size_t i = 0; i < list.count && (good || decoder->carries_on); i++) {
        struct place inner = {place, .index = i};
        const struct wire_value *item = wire_item(value, i);
        memset(items + i * item_size, 0, item_size);
        start_from_defaults(type->element, wire_list_value(type, &list, i));
        if (is_map) {
            struct wire_entry *entry = wire_map_entry(type, &list, i);
            if (wire_kind(wire_key(value, i)) != WIRE_STR)
                return reject_value(decoder, place, "keyed by strings", wire_key(value, i));
            inner.key = wire_data(wire_key(value, i));
            bool named = decode_name(decoder, &inner, inner.key, WIRE_KEY_SIZE - 1, entry->key);
            good &= named;
            entry->has = named && wire_kind(item) != WIRE_NIL;
            if (!entry->has) continue;
        }
        good &= decode(decoder, &inner, type->element, item, wire_list_value(type, &list, i));
    }
    return good && (!is_map || check_distinct_keys(decoder, place, type, &list));
}

static bool decode_by_kind(const struct decoder *decoder, const struct place *place,
                           const struct wire_type *type, const struct wire_value *value,
                           void *out) {
    if (!fits(type, value)) return reject_type(decoder, place, type, value);
    switch (type->kind) {
    case WIRE_TYPE_BOOL: *(bool *)out = wire_bool(value); return true;
    case WIRE_TYPE_BYTES: *(struct wire_bytes *)out = wire_data(value); return true;
    case WIRE_TYPE_ANY: *(const struct wire_value **)out = value; return true;
    case WIRE_TYPE_NAME: return decode_name(decoder, place, wire_data(value), type->count, out);
    case WIRE_TYPE_TEXT: return decode_text(decoder, place, wire_data(value), type->count, out);
    case WIRE_TYPE_VECTOR: return decode_vector(decoder, place, type, value, out);
    case WIRE_TYPE_STRUCT: return decode_struct(decoder, place, type, value, out);
    case WIRE_TYPE_ONE_OF: return decode_one_of(decoder, place, type, value, out);
    case WIRE_TYPE_LIST:
    case WIRE_TYPE_MAP: return decode_items(decoder, place, type, value, out);
    case WIRE_TYPE_ENUM:
        for (*(int *)out = 0; *(int *)out < (int)type->count; ++*(int *)out)
            if (wire_bytes_equal(wire_data(value), type->names[*(int *)out])) return true;
        *(int *)out = 0;
        return reject_type(decoder, place, type, value);
    default: return decode_scalar(decoder, place, type, value, out);
    }
}

static bool decode(const struct decoder *decoder, const struct place *place,
                   const struct wire_type *type, const struct wire_value *value, void *out) {
    if (decode_by_kind(decoder, place, type, value, out)) return true;
    if (!decoder->carries_on) return false;
    /* No comparison holds for NaN, so later checks find no second fault in a faulty number. */
    size_t floats = type->kind == WIRE_TYPE_VECTOR ? type->count : type->kind == WIRE_TYPE_FLOAT;
    for (size_t i = 0; i < floats; i++) ((float *)out)[i] = NAN;
    if (type->kind == WIRE_TYPE_DOUBLE) *(double *)out = NAN;
    return false;
}

static void keep_fault(void *kept, const struct fault *fault) {
    *(struct fault *)kept = *fault;
}

bool wire_decode(const struct wire_type *type, const struct wire_value *value, void *out,
                 struct wire_arena *arena, struct fault *fault) {
    start_from_defaults(type, out);
    return decode(&(struct decoder){arena, keep_fault, fault, false}, NULL, type, value, out);
}

bool wire_decode_all(const struct wire_type *type, const struct wire_value *value, void *out,
                     struct wire_arena *arena, wire_report *report, void *context) {
    start_from_defaults(type, out);
    return decode(&(struct decoder){arena, report, context, true}, NULL, type, value, out);
}
