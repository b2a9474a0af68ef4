/* describe: the schema's tables, told to a client. */
#include "api/call.h"
#include "model/core/core.h"
#include "protocol/codec.h"

/* A map whose keys are counted as they come. */
struct map {
    struct wire_writer *out;
    size_t start;
    uint16_t count;
};

static struct map begin_map(struct wire_writer *out) {
    return (struct map){out, wire_begin_map(out), 0};
}

static struct wire_writer *key(struct map *map, const char *name) {
    map->count++;
    wire_put_text(map->out, name);
    return map->out;
}

static void end_map(const struct map *map) {
    wire_end_map(map->out, map->start, map->count);
}

static void put_fields(struct wire_writer *out, const struct wire_type *type);

static void put_range(struct wire_writer *out, const struct wire_type *type) {
    wire_put_array(out, 2);
    for (int end = 0; end < 2; end++) {
        double bound = end ? type->high : type->low;
        if (type->kind == WIRE_TYPE_INT)
            wire_put_int(out, (int64_t)bound);
        else
            wire_put_double(out, bound);
    }
}

static void put_type(struct map *map, const struct wire_type *type) {
    wire_put_text(key(map, "type"), wire_type_name(type));
    if (type->bounded && type->kind != WIRE_TYPE_HANDLE)
        put_range(key(map, "range"), type);
    else
        wire_put_nil(key(map, "range"));
    if (type->above) wire_put_bool(key(map, "above_low"), true);
    if (type->broadcast) wire_put_bool(key(map, "or_one_number"), true);
    if (type->names) {
        wire_put_array(key(map, "values"), type->count);
        for (size_t i = 0; i < type->count; i++) wire_put_text(map->out, type->names[i]);
    } else if (type->fields) {
        put_fields(key(map, type->kind == WIRE_TYPE_ONE_OF ? "alternatives" : "keys"), type);
    } else if (type->count) {
        wire_put_int(key(map, type->kind == WIRE_TYPE_VECTOR ? "count" : "most"),
                     (int64_t)type->count);
    }
    if (type->element) {
        struct map items = begin_map(key(map, "items"));
        put_type(&items, type->element);
        end_map(&items);
    }
}

static void put_field(struct wire_writer *out, const struct wire_field *field,
                      const void *defaults) {
    struct map map = begin_map(out);
    put_type(&map, field->type);
    key(&map, "default");
    if (field->has_default)
        wire_encode(out, field->type, wire_field_value(field, defaults));
    else
        wire_put_nil(out);
    wire_put_bool(key(&map, "required"), field->required);
    if (*field->unit) wire_put_text(key(&map, "unit"), field->unit);
    wire_put_text(key(&map, "doc"), field->doc);
    end_map(&map);
}

static void put_fields(struct wire_writer *out, const struct wire_type *type) {
    static const struct wire_type name = {.kind = WIRE_TYPE_TEXT};
    static const struct wire_type names = {.kind = WIRE_TYPE_LIST, .element = &name};
    static const struct wire_field reset = {
        .name = "reset", .doc = "Keys to put back to their defaults.", .unit = "", .type = &names};
    struct map map = begin_map(out);
    for (size_t i = 0; type && i < type->count; i++)
        put_field(key(&map, type->fields[i].name), &type->fields[i], type->defaults);
    if (type && type->resettable) put_field(key(&map, reset.name), &reset, NULL);
    end_map(&map);
}

static void put_methods(struct wire_writer *out) {
    wire_put_map(out, wire_method_count);
    for (const struct wire_method *method = wire_methods; method < wire_methods + wire_method_count;
         method++) {
        wire_put_text(out, method->name);
        struct map map = begin_map(out);
        wire_put_text(key(&map, "doc"), method->doc);
        put_fields(key(&map, "params"), method->params);
        put_fields(key(&map, "result"), method->result);
        wire_put_bool(key(&map, "unix_only"), method->unix_only);
        wire_put_bool(key(&map, "in_batch"), !method->slow);
        end_map(&map);
    }
}

static void put_events(struct wire_writer *out) {
    wire_put_map(out, wire_event_count);
    for (size_t i = 0; i < wire_event_count; i++) {
        wire_put_text(out, wire_events[i].type->name);
        struct map map = begin_map(out);
        wire_put_text(key(&map, "doc"), wire_events[i].doc);
        put_fields(key(&map, "params"), wire_events[i].type);
        end_map(&map);
    }
}

void api_describe(struct call *call, const struct wire_describe *params) {
    (void)params;
    struct wire_writer result = {0};
    struct map map = begin_map(&result);
    put_methods(key(&map, "methods"));
    put_events(key(&map, "events"));
    wire_encode(key(&map, "limits"), &wire_limits_type, &call->core->settings->limits);
    end_map(&map);
    call_reply_written(call, &result);
}
