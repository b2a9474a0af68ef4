#include <ctype.h>
#include <jansson.h>

#include "protocol/json.h"
#include "protocol/json_token.h"
#include "protocol/scan.h"
#include "protocol/text_file.h"

static bool is_kept_escape(const char *backslash) {
    if (backslash[1] == 'u') return strspn(backslash + 2, "0123456789abcdefABCDEF") >= 4;
    return backslash[1] && strchr("\\\"/", backslash[1]);
}

static void copy_token(struct wire_writer *out, const char *text, const char *end) {
    while (text < end) {
        size_t size = *text == '\\' && end - text > 1 && is_kept_escape(text) ? 2 : 1;
        if (*text == '\\' && size == 1) wire_put_raw(out, "\\", 1);
        wire_put_raw(out, text, size);
        text += size;
    }
}

/* Line ends are kept, so that faults keep their line numbers. */
static void copy_blank(struct wire_writer *out, const char *text, const char *end) {
    for (; text < end; text++) wire_put_raw(out, *text == '\n' ? "\n" : " ", 1);
}

static void make_strict(struct wire_writer *out, const char *text) {
    size_t comma = 0; /* where the last token lies, if it is a comma after a value */
    char previous = '[';
    for (const char *end; *text && !out->failed; text = end) {
        end = json_after_blank(text);
        if (end != text) {
            copy_blank(out, text, end);
            continue;
        }
        if (comma && (*text == ']' || *text == '}')) out->data[comma] = ' ';
        comma = *text == ',' && !strchr("[{,", previous) ? out->size : 0;
        previous = *text;
        end = json_after_token(text);
        copy_token(out, text, end);
        if (*text == '/') return; /* a comment with no end: the parser stops here */
    }
}

/* Whether the parser stopped at the end of something like 0,5. */
static bool follows_decimal_comma(const char *text, size_t end) {
    size_t at = end;
    while (at && isdigit((unsigned char)text[at - 1])) at--;
    return at < end && at >= 2 && text[at - 1] == ',' && isdigit((unsigned char)text[at - 2]);
}

static void explain(struct fault *fault, const json_error_t *error,
                    const struct wire_writer *text) {
    size_t position = (size_t)error->position;
    const char *hint = "";
    if (position <= text->size && follows_decimal_comma(text->data, position))
        hint = "; write a decimal point, not a decimal comma";
    else if (strstr(error->text, "\xe2\x80\x9c") || strstr(error->text, "\xe2\x80\x9e") ||
             strstr(error->text, "'''"))
        hint = "; write strings in straight double quotes";
    fault_format(fault, FAULT_BAD_FILE, "line %d: %s%s", error->line, error->text, hint);
}

static bool pack(struct wire_writer *out, json_t *json, int depth, bool is_exported) {
    const char *key;
    json_t *item;
    size_t index;
    bool nests = json_is_object(json) || json_is_array(json);
    if (nests && depth == WIRE_SCAN_DEEPEST) return wire_put_nil(out), is_exported;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        wire_put_map(out, json_object_size(json));
        json_object_foreach(json, key, item) {
            wire_put_text(out, key);
            if (!pack(out, item, depth + 1, is_exported)) return false;
        }
        break;
    case JSON_ARRAY:
        wire_put_array(out, json_array_size(json));
        json_array_foreach(json, index, item) {
            if (!pack(out, item, depth + 1, is_exported)) return false;
        }
        break;
    case JSON_STRING: wire_put_text(out, json_string_value(json)); break;
    case JSON_INTEGER: wire_put_int(out, json_integer_value(json)); break;
    case JSON_REAL: wire_put_double(out, json_real_value(json)); break;
    case JSON_NULL: wire_put_nil(out); break;
    default: wire_put_bool(out, json_is_true(json)); break;
    }
    return true;
}

static json_t *load(const void *bytes, size_t size, size_t flags, struct fault *fault) {
    struct wire_writer text = {0}, strict = {0};
    json_t *json = NULL;
    if (text_normalise(&text, bytes, size, fault)) {
        make_strict(&strict, text.data);
        wire_put_raw(&strict, "", 1);
        json_error_t error;
        if (strict.failed)
            (void)fail_no_memory(fault);
        else if (!strict.data[strspn(strict.data, " \t\n")])
            fault_format(fault, FAULT_BAD_FILE, "line 1: there is no JSON in it");
        else if (!(json = json_loads(strict.data, flags | JSON_DECODE_ANY, &error)))
            explain(fault, &error, &strict);
    }
    wire_writer_free(&text);
    wire_writer_free(&strict);
    return json;
}

static const struct wire_value *parse(struct wire_arena *arena, const void *text, size_t size,
                                      bool is_exported, struct fault *fault) {
    size_t flags = is_exported ? JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL : JSON_REJECT_DUPLICATES;
    json_t *json = load(text, size, flags, fault);
    if (!json) return NULL;
    struct wire_writer packed = {0};
    const struct wire_value *value = NULL;
    if (pack(&packed, json, 0, is_exported))
        value = wire_parse_written(arena, &packed, fault);
    else
        fault_format(fault, FAULT_BAD_FILE, "it nests deeper than %d", WIRE_SCAN_DEEPEST);
    json_decref(json);
    wire_writer_free(&packed);
    return value;
}

const struct wire_value *wire_json_parse(struct wire_arena *arena, const void *text, size_t size,
                                         struct fault *fault) {
    return parse(arena, text, size, false, fault);
}

const struct wire_value *wire_json_parse_exported(struct wire_arena *arena, const void *text,
                                                  size_t size, struct fault *fault) {
    return parse(arena, text, size, true, fault);
}

const struct wire_value *wire_json_read_file(struct wire_arena *arena, const char *path,
                                             struct fault *fault) {
    struct wire_writer file = {0};
    const struct wire_value *value = NULL;
    if (text_file_read(&file, path, WIRE_JSON_LARGEST, fault)) {
        value = wire_json_parse(arena, file.data, file.size, fault);
        if (!value) fault_prefix(fault, "%s", path);
    }
    wire_writer_free(&file);
    return value;
}
