#include <stdlib.h>

#include "protocol/json.h"
#include "protocol/json_token.h"
#include "protocol/text_file.h"

/* The text to replace: a member's value, or else nothing, after the object's last token. */
struct span {
    const char *start, *end;
    bool found;
};

static struct span find_member(const char *text, const char *key) {
    struct span span = {text, text, false};
    const char *previous = text;
    bool after_colon = false;
    for (int depth = 0; *text;) {
        const char *next = json_after_blank(text);
        if (next != text) {
            text = next;
            continue;
        }
        next = json_after_token(text);
        if (depth == 1 && (*text == '}' || (span.found && *text == ','))) break;
        if (after_colon) span.start = text;
        after_colon = depth == 1 && *text == ':' && strncmp(previous + 1, key, strlen(key)) == 0 &&
                      previous[1 + strlen(key)] == '"';
        span.found |= after_colon;
        depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
        previous = text;
        span.end = text = next;
    }
    if (!span.found) span.start = span.end;
    return span;
}

static bool splice(struct wire_writer *out, const char *text, const char *key,
                   const struct wire_value *value) {
    struct span span = find_member(text, key);
    wire_put_raw(out, text, (size_t)(span.start - text));
    if (!span.found) {
        if (!strchr("{,", span.end[-1])) wire_put_raw(out, ",", 1);
        wire_put_raw(out, "\n  \"", 4);
        wire_put_raw(out, key, strlen(key));
        wire_put_raw(out, "\": ", 3);
    }
    bool written = wire_json_put(out, value);
    wire_put_raw(out, span.end, strlen(span.end));
    return written && !out->failed;
}

bool wire_json_set_member(struct wire_writer *out, const void *bytes, size_t size, const char *key,
                          const struct wire_value *value, struct fault *fault) {
    struct wire_arena *arena = wire_arena_create();
    if (!arena) return fail_no_memory(fault);
    const struct wire_value *root = wire_json_parse(arena, bytes, size, fault);
    bool is_object = wire_kind(root) == WIRE_MAP;
    if (root && !is_object) fault_format(fault, FAULT_BAD_FILE, "the top level must be an object");
    wire_arena_free(arena);
    struct wire_writer text = {0};
    bool done = is_object && text_normalise(&text, bytes, size, fault) &&
                (splice(out, text.data, key, value) || fail_no_memory(fault));
    wire_writer_free(&text);
    return done;
}
