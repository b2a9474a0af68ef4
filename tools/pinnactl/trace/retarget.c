#include "trace/retarget.h"

#include <stdlib.h>

#include "protocol/table.h"
#include "protocol/transform.h"
#include "trace/trace_file.h"

enum { STALE_HANDLE = 1, FIRST_CAPACITY = 256 };

struct handle_pair {
    uint64_t traced, replayed;
};

static struct handle_pair *find_pair(const struct retarget *retarget, uint64_t traced) {
    size_t mask = retarget->capacity - 1, at = (traced * 0x9e3779b97f4a7c15u >> 32) & mask;
    while (retarget->pairs[at].traced && retarget->pairs[at].traced != traced) at = (at + 1) & mask;
    return &retarget->pairs[at];
}

static uint64_t new_handle(const struct retarget *retarget, uint64_t traced) {
    uint64_t replayed = retarget->capacity ? find_pair(retarget, traced)->replayed : 0;
    return replayed || !traced ? replayed : STALE_HANDLE;
}

static bool grow(struct retarget *retarget) {
    struct retarget old = *retarget;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    struct handle_pair *pairs = calloc(capacity, sizeof *pairs);
    if (!pairs) return false;
    retarget->pairs = pairs;
    retarget->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.pairs[i].traced) *find_pair(retarget, old.pairs[i].traced) = old.pairs[i];
    free(old.pairs);
    return true;
}

static bool add_pair(struct retarget *retarget, uint64_t traced, const struct wire_value *result) {
    uint64_t replayed = (uint64_t)wire_integer(wire_member(result, "handle"));
    if (!traced || !replayed) return true;
    if (2 * retarget->count >= retarget->capacity && !grow(retarget)) return false;
    *find_pair(retarget, traced) = (struct handle_pair){traced, replayed};
    retarget->count++;
    return true;
}

static void put_typed(const struct retarget *retarget, struct wire_writer *out,
                      const struct wire_type *type, const struct wire_value *value) {
    enum wire_type_kind kind = type ? type->kind : WIRE_TYPE_ANY;
    bool may_be_handle = kind == WIRE_TYPE_HANDLE;
    for (size_t i = 0; kind == WIRE_TYPE_ONE_OF && i < type->count; i++)
        may_be_handle |= type->fields[i].type->kind == WIRE_TYPE_HANDLE;
    if (may_be_handle && (wire_kind(value) == WIRE_INT || wire_kind(value) == WIRE_FLOAT)) {
        wire_put_int(out, (int64_t)new_handle(retarget, (uint64_t)wire_integer(value)));
    } else if (kind == WIRE_TYPE_LIST && wire_kind(value) == WIRE_ARRAY) {
        wire_put_array(out, wire_count(value));
        for (size_t i = 0; i < wire_count(value); i++)
            put_typed(retarget, out, type->element, wire_item(value, i));
    } else if (kind == WIRE_TYPE_STRUCT && wire_kind(value) == WIRE_MAP) {
        wire_put_map(out, wire_count(value));
        for (size_t i = 0; i < wire_count(value); i++) {
            const struct wire_field *field = wire_find_field(type, wire_data(wire_key(value, i)));
            wire_put_value(out, wire_key(value, i));
            put_typed(retarget, out, field ? field->type : NULL, wire_item(value, i));
        }
    } else {
        wire_put_value(out, value);
    }
}

static void put_records(const struct retarget *retarget, struct wire_writer *out,
                        struct wire_bytes data) {
    struct wire_transform_record record;
    size_t size = data.size - data.size % sizeof record;
    wire_put_bin_header(out, size);
    for (size_t at = 0; at < size; at += sizeof record) {
        memcpy(&record, (const char *)data.data + at, sizeof record);
        record.handle = new_handle(retarget, record.handle);
        wire_put_raw(out, &record, sizeof record);
    }
}

static void put_bank_sounds(const struct retarget *retarget, struct wire_writer *out,
                            const struct wire_value *sounds) {
    size_t count = wire_kind(sounds) == WIRE_MAP ? wire_count(sounds) : 0;
    wire_put_map(out, count);
    for (size_t i = 0; i < count; i++) {
        wire_put_value(out, wire_key(sounds, i));
        wire_put_int(out,
                     (int64_t)new_handle(retarget, (uint64_t)wire_integer(wire_item(sounds, i))));
    }
}

static void put_time(const struct retarget *retarget, struct wire_writer *out, double traced) {
    double frames = (traced - (double)retarget->traced_start) * retarget->frames_per_traced_frame;
    wire_put_int(out, frames >= 0 && frames < 0x1p52 ? retarget->new_start + (int64_t)frames : 0);
}

/* The method of one of a batch's calls, or NULL if it is left out. */
static const char *part_method(const struct wire_value *part) {
    struct wire_bytes name = wire_data(wire_item(part, 0));
    return trace_keeps(name) && !wire_bytes_equal(name, "batch")
               ? wire_find_method(name, NULL)->name
               : NULL;
}

static void put_parts(const struct retarget *retarget, struct wire_writer *out,
                      const struct wire_value *parts) {
    size_t count = 0;
    for (size_t i = 0; i < wire_count(parts); i++)
        count += part_method(wire_item(parts, i)) != NULL;
    wire_put_array(out, count);
    for (size_t i = 0; i < wire_count(parts); i++) {
        const char *method = part_method(wire_item(parts, i));
        if (!method) continue;
        wire_put_array(out, 2);
        wire_put_text(out, method);
        retarget_params(retarget, out, method, wire_item(wire_item(parts, i), 1));
    }
}

static bool makes_handle(const struct wire_method *method) {
    return method->result && wire_find_field(method->result, wire_bytes_of("handle"));
}

void retarget_params(const struct retarget *retarget, struct wire_writer *out, const char *name,
                     const struct wire_value *params) {
    const struct wire_method *method = wire_find_method(wire_bytes_of(name), NULL);
    size_t start = wire_begin_map(out);
    uint16_t count = 0;
    for (size_t i = 0; wire_key(params, i) && count < UINT16_MAX; i++) {
        struct wire_bytes key = wire_data(wire_key(params, i));
        const struct wire_value *value = wire_item(params, i);
        if (wire_names_scene(key, value) || wire_bytes_equal(key, "detach") ||
            wire_bytes_equal(key, "duck_scenes") ||
            (wire_bytes_equal(key, "handle") && makes_handle(method)))
            continue;
        count++;
        wire_put_str(out, key.data, key.size);
        const struct wire_field *field = wire_find_field(method->params, key);
        if (wire_bytes_equal(key, "at") && wire_kind(value) != WIRE_NIL)
            put_time(retarget, out, wire_number(value));
        else if (wire_bytes_equal(key, "calls"))
            put_parts(retarget, out, value);
        else if (wire_bytes_equal(key, "data") && strcmp(name, "transforms") == 0)
            put_records(retarget, out, wire_data(value));
        else if (wire_bytes_equal(key, "sounds") && strcmp(name, "bank.load") == 0)
            put_bank_sounds(retarget, out, value);
        else
            put_typed(retarget, out, field ? field->type : NULL, value);
    }
    wire_end_map(out, start, count);
}

bool retarget_needs_result(const char *method) {
    return strcmp(method, "batch") == 0 ||
           makes_handle(wire_find_method(wire_bytes_of(method), NULL));
}

bool retarget_learn(struct retarget *retarget, const struct wire_value *params, uint64_t traced,
                    const struct wire_value *result) {
    const struct wire_value *parts = wire_member(params, "calls"),
                            *results = wire_member(result, "results");
    for (size_t i = 0, kept = 0; i < wire_count(parts); i++) {
        const struct wire_value *part = wire_item(parts, i);
        if (part_method(part) &&
            !add_pair(retarget, (uint64_t)wire_integer(wire_member(wire_item(part, 1), "handle")),
                      wire_item(wire_item(results, kept++), 1)))
            return false;
    }
    return add_pair(retarget, traced, result);
}

void retarget_free(struct retarget *retarget) {
    free(retarget->pairs);
}
