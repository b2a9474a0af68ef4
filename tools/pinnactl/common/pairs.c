#include "common/pairs.h"

#include <errno.h>
#include <stdlib.h>

#include "platform/files.h"
#include "platform/text.h"
#include "protocol/json.h"
#include "protocol/table.h"
#include "protocol/text_file.h"

enum { PAIRS_MAX = 256, DEEPEST = 8, FILE_BYTES_MAX = 1 << 30 };

struct pair {
    struct wire_bytes key; /* what is left of it at this depth */
    const char *value;
};

struct writing {
    struct wire_writer *out;
    const struct pairs_context *context;
    struct wire_arena *arena;
    struct fault *fault;
};

static bool is_one_of(const char *text, const char *a, const char *b, const char *c) {
    return os_strcasecmp(text, a) == 0 || os_strcasecmp(text, b) == 0 ||
           os_strcasecmp(text, c) == 0;
}

static bool put_number(struct wire_writer *out, const char *text) {
    char *end;
    errno = 0;
    long long integer = strtoll(text, &end, 10);
    if (end != text && !*end && !errno) {
        wire_put_int(out, integer);
        return true;
    }
    double number = strtod(text, &end);
    if (end == text || *end) return false;
    wire_put_double(out, number);
    return true;
}

static bool put_bool(struct wire_writer *out, const char *text, bool takes_digits) {
    bool yes = is_one_of(text, "true", "on", "yes") || (takes_digits && strcmp(text, "1") == 0);
    bool no = is_one_of(text, "false", "off", "no") || (takes_digits && strcmp(text, "0") == 0);
    if (yes || no) wire_put_bool(out, yes);
    return yes || no;
}

static bool put_named_handle(const struct writing *writing, const char *text) {
    const struct pairs_context *context = writing->context;
    uint64_t handle;
    if (!context->find_handle || !context->find_handle(context->names, text, &handle)) return false;
    wire_put_int(writing->out, (int64_t)handle);
    return true;
}

static bool put_json(const struct writing *writing, const char *text) {
    const struct wire_value *value =
        wire_json_parse(writing->arena, text, strlen(text), writing->fault);
    wire_put_value(writing->out, value);
    return value != NULL;
}

static const char *locate(const struct pairs_context *context, const char *path,
                          char joined[OS_PATH_SIZE]) {
    char working[OS_PATH_SIZE];
    const char *folder = context->folder;
    if (!folder && os_working_folder(working)) folder = working;
    if (!*path || os_path_is_absolute(path) || !folder) return path;
    return snprintf(joined, OS_PATH_SIZE, "%s/%s", folder, path) < OS_PATH_SIZE ? joined : path;
}

static bool put_file(const struct writing *writing, const char *path) {
    struct wire_writer bytes = {0};
    char joined[OS_PATH_SIZE];
    bool was_read = writing->context->reads_no_files ||
                    text_file_read(&bytes, locate(writing->context, path, joined), FILE_BYTES_MAX,
                                   writing->fault);
    wire_put_bin(writing->out, bytes.data, bytes.size);
    wire_writer_free(&bytes);
    return was_read;
}

static bool put_value(const struct writing *writing, const struct wire_type *type,
                      const char *text);

static bool put_list(const struct writing *writing, const struct wire_type *element,
                     const char *text) {
    size_t count = *text != '\0';
    for (const char *at = text; *at; at++) count += *at == ',';
    wire_put_array(writing->out, count);
    for (size_t length; count--; text += length + (count > 0)) {
        text += strspn(text, " ");
        length = strcspn(text, ",");
        const char *item = wire_arena_text(writing->arena, (struct wire_bytes){text, length});
        if (!item) return fail_no_memory(writing->fault);
        if (!put_value(writing, element, item)) return false;
    }
    return true;
}

/* `type` is NULL where the schema does not say. */
static bool put_value(const struct writing *writing, const struct wire_type *type,
                      const char *text) {
    struct wire_writer *out = writing->out;
    enum wire_type_kind kind = type ? type->kind : WIRE_TYPE_ANY;
    bool is_text = kind == WIRE_TYPE_NAME || kind == WIRE_TYPE_TEXT || kind == WIRE_TYPE_ENUM;
    bool is_open = kind == WIRE_TYPE_ANY || kind == WIRE_TYPE_ONE_OF;
    if (strcmp(text, "nil") == 0 || strcmp(text, "null") == 0) return wire_put_nil(out), true;
    if (is_text) return wire_put_text(out, text), true;
    /* A name or a list of names, of which none may be read as a number. */
    if (kind == WIRE_TYPE_ONE_OF && type->fields->type->kind == WIRE_TYPE_NAME) {
        bool is_list = *text == '[' || strchr(text, ',');
        return put_value(writing, type->fields[is_list ? type->count - 1 : 0].type, text);
    }
    if (*text == '[' || *text == '{') return put_json(writing, text);
    if (*text == '@' && (kind == WIRE_TYPE_BYTES || is_open)) return put_file(writing, text + 1);
    if (kind == WIRE_TYPE_LIST) return put_list(writing, type->element, text);
    if ((kind == WIRE_TYPE_VECTOR || is_open) && strchr(text, ','))
        return put_list(writing, NULL, text);
    if ((kind == WIRE_TYPE_BOOL || is_open) && put_bool(out, text, !is_open)) return true;
    bool may_be_handle = kind == WIRE_TYPE_HANDLE || kind == WIRE_TYPE_ONE_OF || *text == '$';
    if (may_be_handle && put_named_handle(writing, text)) return true;
    if (*text == '$' && writing->context->find_handle)
        return fail(writing->fault, FAULT_INVALID, "%s has not been named", text);
    if (!put_number(out, text)) wire_put_text(out, text);
    return true;
}

static const struct wire_type *member_type(const struct wire_type *type, struct wire_bytes key) {
    if (!type) return NULL;
    if (type->kind == WIRE_TYPE_MAP) return type->element;
    for (size_t i = 0; type->kind == WIRE_TYPE_ONE_OF && i < type->count; i++)
        if (type->fields[i].type->kind == WIRE_TYPE_STRUCT)
            return member_type(type->fields[i].type, key);
    const struct wire_field *field =
        type->kind == WIRE_TYPE_STRUCT ? wire_find_field(type, key) : NULL;
    return field ? field->type : NULL;
}

static struct wire_bytes first_part(struct wire_bytes key) {
    const char *dot = memchr(key.data, '.', key.size);
    return (struct wire_bytes){key.data, dot ? (size_t)(dot - (const char *)key.data) : key.size};
}

/* Brings the pairs that begin as the first does to the front, and returns how many they are. */
static int gather(struct pair *pairs, int count) {
    struct wire_bytes key = first_part(pairs->key);
    int gathered = 1;
    for (int i = 1; i < count; i++) {
        struct pair pair = pairs[i];
        struct wire_bytes other = first_part(pair.key);
        if (other.size != key.size || memcmp(other.data, key.data, key.size) != 0) continue;
        pairs[i] = pairs[gathered];
        pairs[gathered++] = pair;
    }
    return gathered;
}

static bool put_leaf(const struct writing *writing, const struct wire_type *type,
                     const struct pair *pair) {
    char joined[OS_PATH_SIZE];
    bool is_path = wire_bytes_equal(pair->key, "path") || wire_bytes_equal(pair->key, "hrtf");
    bool is_located = is_path && !writing->context->keeps_paths && strcmp(pair->value, "nil") != 0;
    if (put_value(writing, type,
                  is_located ? locate(writing->context, pair->value, joined) : pair->value))
        return true;
    fault_prefix(writing->fault, "%.*s", (int)pair->key.size, (const char *)pair->key.data);
    return false;
}

static bool put_map(const struct writing *writing, const struct wire_type *type, struct pair *pairs,
                    int count, int depth) {
    if (depth > DEEPEST) return fail(writing->fault, FAULT_INVALID, "a key has too many dots");
    size_t start = wire_begin_map(writing->out);
    uint16_t keys = 0;
    for (int gathered; count; pairs += gathered, count -= gathered, keys++) {
        gathered = gather(pairs, count);
        struct wire_bytes key = first_part(pairs->key);
        wire_put_str(writing->out, key.data, key.size);
        if (gathered == 1 && key.size == pairs->key.size) {
            if (!put_leaf(writing, member_type(type, key), pairs)) return false;
            continue;
        }
        for (int i = 0; i < gathered; i++) {
            if (pairs[i].key.size == key.size)
                return fail(writing->fault, FAULT_INVALID, "%.*s is given twice", (int)key.size,
                            (const char *)key.data);
            pairs[i].key = (struct wire_bytes){(const char *)pairs[i].key.data + key.size + 1,
                                               pairs[i].key.size - key.size - 1};
        }
        if (!put_map(writing, member_type(type, key), pairs, gathered, depth + 1)) return false;
    }
    wire_end_map(writing->out, start, keys);
    return true;
}

bool pairs_write(struct wire_writer *out, const struct pairs_context *context, const char *method,
                 const char *first_key, const char *first_value, char *const *words, int count,
                 struct fault *fault) {
    struct pair pairs[PAIRS_MAX + 1];
    int total = 0;
    if (count > PAIRS_MAX) return fail(fault, FAULT_LIMIT, "there are at most %d keys", PAIRS_MAX);
    if (first_key) pairs[total++] = (struct pair){wire_bytes_of(first_key), first_value};
    for (int i = 0; i < count; i++) {
        size_t length = strcspn(words[i], "=");
        if (!length || !words[i][length])
            return fail(fault, FAULT_INVALID, "\"%s\" is not KEY=VALUE", words[i]);
        pairs[total++] = (struct pair){{words[i], length}, words[i] + length + 1};
    }
    const struct wire_method *found = wire_find_method(wire_bytes_of(method), NULL);
    struct writing writing = {out, context, wire_arena_create(), fault};
    if (!writing.arena) return fail_no_memory(fault);
    bool is_written = put_map(&writing, found ? found->params : NULL, pairs, total, 0);
    wire_arena_free(writing.arena);
    return is_written && (!out->failed || fail_no_memory(fault));
}
