#include <stdlib.h>

#include "protocol/json.h"
#include "protocol/json_token.h"
#include "protocol/text_file.h"

/* The text to replace: a member's value, or else nothing, after the object's last token. */
struct span {
    const char *start, *end;
    bool found, needs_comma;
};

static struct span find_member(const char *text, const char *key) {
    struct span span = {.start = text, .end = text};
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
        span.needs_comma = *text != '{' && *text != ',';
        previous = text;
        span.end = text = next;
    }
    if (!span.found) span.start = span.end;
    return span;
}

static void put_text(struct wire_writer *out, const char *text) {
    wire_put_raw(out, text, strlen(text));
}

/* A comment on a member's line is about that member, so a new one goes after the comment. */
static const char *after_comments_on_line(const char *text) {
    const char *end = text;
    for (const char *next; *text != '\n' && (next = json_after_blank(text)) != text; text = next)
        if (*text == '/') end = next;
    return end;
}

/* Copies the text before the member's value, with the member's key if that is new. Returns the
 * text after the value. */
static const char *put_up_to_value(struct wire_writer *out, const char *text, struct span span,
                                   const char *key, const char *new_line) {
    wire_put_raw(out, text, (size_t)(span.start - text));
    if (span.found) return span.end;
    if (span.needs_comma) put_text(out, ",");
    const char *rest = after_comments_on_line(span.end);
    wire_put_raw(out, span.end, (size_t)(rest - span.end));
    put_text(out, new_line);
    put_text(out, "\"");
    put_text(out, key);
    put_text(out, "\": ");
    return rest;
}

static bool splice(struct wire_writer *out, const char *text, const char *parent, const char *key,
                   const struct wire_value *value) {
    struct span span = find_member(text, parent);
    const char *rest = NULL, *object = span.start;
    if (!span.found || *object != '{') {
        rest = put_up_to_value(out, text, span, parent, "\n  ");
        text = object = "{\n  }";
    }
    text = put_up_to_value(out, text, find_member(object, key), key, "\n    ");
    bool written = wire_json_put(out, value);
    put_text(out, text);
    if (rest) put_text(out, rest);
    return written && !out->failed;
}

/* Gives the edited text the byte order mark and the line ends of the old bytes. */
static void put_as_it_was_saved(struct wire_writer *out, const struct wire_writer *edited,
                                const struct wire_writer *old) {
    bool has_mark = strchr("\xef\xfe\xff", old->data[0]);
    bool has_cr = memchr(old->data, '\r', old->size), has_lf = memchr(old->data, '\n', old->size);
    if (has_mark) put_text(out, "\xef\xbb\xbf");
    for (const char *at = edited->data; at < edited->data + edited->size; at++) {
        if (*at == '\n' && has_cr) put_text(out, "\r");
        if (*at != '\n' || has_lf || !has_cr) wire_put_raw(out, at, 1);
    }
}

static bool is_object(const struct wire_writer *text, struct fault *fault) {
    struct wire_arena *arena = wire_arena_create();
    if (!arena || text->failed) return wire_arena_free(arena), fail_no_memory(fault);
    const struct wire_value *root = wire_json_parse(arena, text->data, text->size, fault);
    bool is_map = wire_kind(root) == WIRE_MAP;
    if (root && !is_map) fault_format(fault, FAULT_BAD_FILE, "the top level must be an object");
    wire_arena_free(arena);
    return is_map;
}

bool wire_json_set_member(struct wire_writer *text, const char *parent, const char *key,
                          const struct wire_value *value, struct fault *fault) {
    struct wire_writer plain = {0}, edited = {0}, saved = {0};
    bool done = is_object(text, fault) && text_normalise(&plain, text->data, text->size, fault) &&
                (splice(&edited, plain.data, parent, key, value) || fail_no_memory(fault));
    if (done) put_as_it_was_saved(&saved, &edited, text);
    done = done && is_object(&saved, fault); /* a key that is spelt with escapes is there twice */
    wire_writer_free(&plain);
    wire_writer_free(&edited);
    wire_writer_free(done ? text : &saved);
    if (done) *text = saved;
    return done;
}
