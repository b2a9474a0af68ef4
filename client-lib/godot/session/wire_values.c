#include "session/wire_values.h"

#include "binding/scene_tree.h"

enum { DEEPEST = 12 }; /* libpinna's limit, which also stops an array that holds itself */

static void put(pinna_params *params, const char *key, variant *value, int depth,
                const char **refusal);

static void put_floats(pinna_params *params, const char *key, const float *floats, int count) {
    pinna_params_begin_list(params, key);
    for (int i = 0; i < count; i++) pinna_params_number(params, NULL, floats[i]);
    pinna_params_end(params);
}

static void put_pose(pinna_params *params, const char *key, const struct pose *pose) {
    float matrix[16];
    pose_to_matrix(pose, matrix);
    put_floats(params, key, matrix, 16);
}

static void put_entries(pinna_params *params, variant *map, int depth, const char **refusal) {
    variant *keys = CALL(map, "keys");
    for (int64_t i = 0, count = size_of(keys); i < count && !*refusal; i++) {
        variant *key = item(keys, i);
        put(params, as_text(key), lookup(map, key), depth, refusal);
    }
}

static void put(pinna_params *params, const char *key, variant *value, int depth,
                const char **refusal) {
    GDExtensionVariantType type = type_of(value);
    if (depth > DEEPEST) {
        *refusal = "dictionaries and arrays nest too deeply";
    } else if (type == TYPE(NIL)) {
        pinna_params_nil(params, key);
    } else if (type == TYPE(BOOL)) {
        pinna_params_bool(params, key, as_bool(value));
    } else if (type == TYPE(INT)) {
        pinna_params_integer(params, key, as_int(value));
    } else if (type == TYPE(FLOAT)) {
        pinna_params_number(params, key, as_real(value));
    } else if (type == TYPE(STRING) || type == TYPE(STRING_NAME)) {
        pinna_params_text(params, key, as_text(value));
    } else if (type == TYPE(VECTOR2)) {
        put_floats(params, key, native_of(value), 2);
    } else if (type == TYPE(VECTOR3)) {
        put_floats(params, key, native_of(value), 3);
    } else if (type == TYPE(VECTOR4) || type == TYPE(QUATERNION)) {
        put_floats(params, key, native_of(value), 4);
    } else if (type == TYPE(TRANSFORM3D)) {
        put_pose(params, key, native_of(value));
    } else if (type == TYPE(PACKED_BYTE_ARRAY)) {
        pinna_params_bytes(params, key, as_bytes(value), (uint64_t)size_of(value));
    } else if (type == TYPE(DICTIONARY)) {
        pinna_params_begin_map(params, key);
        put_entries(params, value, depth + 1, refusal);
        pinna_params_end(params);
    } else if (type >= TYPE(ARRAY)) {
        pinna_params_begin_list(params, key);
        for (int64_t i = 0, count = size_of(value); i < count && !*refusal; i++)
            put(params, NULL, item(value, i), depth + 1, refusal);
        pinna_params_end(params);
    } else {
        *refusal = formatted("%s is %s, which is no number, text, vector, array or dictionary",
                             key ? key : "an item", as_text(value));
    }
}

pinna_params *params_of(variant *dictionary, const char **refusal) {
    pinna_params *params = pinna_params_new();
    *refusal = NULL;
    put_entries(params, dictionary, 0, refusal);
    return params;
}

variant *of_wire_value(const struct wire_value *value) {
    struct wire_bytes data = wire_data(value);
    variant *made;
    switch (wire_kind(value)) {
    case WIRE_BOOL: return of_bool(wire_bool(value));
    case WIRE_INT: return of_int(wire_integer(value));
    case WIRE_FLOAT: return of_real(wire_number(value));
    case WIRE_STR: return of_utf8(data.data, data.size);
    case WIRE_BIN: return of_bytes(data.data, data.size);
    case WIRE_ARRAY:
        made = construct(TYPE(ARRAY), NULL);
        for (size_t i = 0; i < wire_count(value); i++) {
            SCOPE;
            CALL(made, "append", of_wire_value(wire_item(value, i)));
        }
        return made;
    case WIRE_MAP:
        made = construct(TYPE(DICTIONARY), NULL);
        for (size_t i = 0; i < wire_count(value); i++)
            store(made, of_wire_value(wire_key(value, i)), of_wire_value(wire_item(value, i)));
        return made;
    default: return of_null();
    }
}

variant *of_reply(const pinna_reply *reply) {
    uint64_t size = 0;
    const void *bytes = pinna_reply_msgpack(reply, &size);
    struct wire_arena *arena = wire_arena_create();
    variant *made =
        of_wire_value(bytes && arena ? wire_parse(arena, bytes, size, &(struct fault){0}) : NULL);
    wire_arena_free(arena);
    return made;
}
