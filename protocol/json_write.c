#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "protocol/json.h"
#include "protocol/writer.h"

enum { STYLE = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) };

static json_t *base64_string(struct wire_bytes bin) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = bin.data;
    size_t size = (bin.size + 2) / 3 * 4;
    char *text = malloc(size + 1);
    if (!text) return NULL;
    for (size_t from = 0, to = 0; from < bin.size; from += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (from + i < bin.size ? bytes[from + i] : 0);
        for (size_t i = 0; i < 4; i++)
            text[to++] = (char)(from + i <= bin.size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    json_t *json = json_stringn(text, size);
    free(text);
    return json;
}

static json_t *unpack(const struct wire_value *value);

static json_t *unpack_items(const struct wire_value *value) {
    bool is_map = wire_kind(value) == WIRE_MAP;
    json_t *json = is_map ? json_object() : json_array();
    for (size_t i = 0; json && i < wire_count(value); i++) {
        struct wire_bytes key = wire_data(wire_key(value, i));
        json_t *item = unpack(wire_item(value, i));
        if (is_map ? json_object_setn_new(json, key.data, key.size, item)
                   : json_array_append_new(json, item)) {
            json_decref(json);
            json = NULL;
        }
    }
    return json;
}

static json_t *unpack(const struct wire_value *value) {
    struct wire_bytes bytes = wire_data(value);
    switch (wire_kind(value)) {
    case WIRE_BOOL: return json_boolean(wire_bool(value));
    case WIRE_INT: return json_integer(wire_integer(value));
    case WIRE_FLOAT:
        return isfinite(wire_number(value)) ? json_real(wire_number(value)) : json_null();
    case WIRE_STR: return json_stringn(bytes.data, bytes.size);
    case WIRE_BIN: return base64_string(bytes);
    case WIRE_ARRAY:
    case WIRE_MAP: return unpack_items(value);
    default: return json_null();
    }
}

bool wire_json_write(FILE *stream, const struct wire_value *value, bool indented) {
    json_t *json = unpack(value);
    bool written = json && json_dumpf(json, stream, STYLE | JSON_INDENT(indented ? 2 : 0)) == 0;
    json_decref(json);
    return written && fputc('\n', stream) != EOF;
}

static int append(const char *text, size_t size, void *out) {
    wire_put_raw(out, text, size);
    return 0;
}

bool wire_json_put(struct wire_writer *out, const struct wire_value *value) {
    json_t *json = unpack(value);
    bool written = json && json_dump_callback(json, append, out, STYLE) == 0;
    json_decref(json);
    return written;
}
