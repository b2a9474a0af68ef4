#include "common/output.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "common/document.h"
#include "platform/terminal.h"
#include "platform/text.h"
#include "protocol/escape.h"
#include "protocol/json.h"

enum { KEY_PATH_SIZE = 512 };

__attribute__((format(printf, 2, 0))) static void print_line(FILE *stream, const char *format,
                                                             va_list arguments) {
    char *text;
    int size = os_vasprintf(&text, format, arguments);
    if (size < 0) return;
    escape_print(stream, text, (size_t)size);
    fputc('\n', stream);
    free(text);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, format, arguments);
    va_end(arguments);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("pinnactl: ", stderr);
    print_line(stderr, format, arguments);
    va_end(arguments);
}

static bool is_container(const struct wire_value *value) {
    return wire_kind(value) == WIRE_MAP || wire_kind(value) == WIRE_ARRAY;
}

/* Whether it can be written as one word, as a vector can. */
static bool is_flat(const struct wire_value *value) {
    for (size_t i = 0; i < wire_count(value); i++)
        if (wire_kind(value) == WIRE_MAP || is_container(wire_item(value, i))) return false;
    return true;
}

static void print_flat(const struct wire_value *value) {
    struct wire_bytes data = wire_data(value);
    double number = wire_number(value);
    switch (wire_kind(value)) {
    case WIRE_BOOL: fputs(wire_bool(value) ? "true" : "false", stdout); break;
    case WIRE_INT: printf("%" PRId64, wire_integer(value)); break;
    case WIRE_FLOAT: printf("%.*g", (float)number == number ? 7 : 12, number); break;
    case WIRE_STR: escape_print(stdout, data.data, data.size); break;
    case WIRE_BIN: printf("(%zu bytes)", data.size); break;
    case WIRE_ARRAY:
    case WIRE_MAP:
        if (!wire_count(value)) fputs(wire_kind(value) == WIRE_MAP ? "{}" : "[]", stdout);
        for (size_t i = 0; i < wire_count(value); i++) {
            if (i) putchar(',');
            print_flat(wire_item(value, i));
        }
        break;
    default: fputs("nil", stdout);
    }
}

struct layout {
    const char *before, *between, *after;
};

/* Each leaf, under its dotted path. */
static void print_leaves(const struct wire_value *value, const char *path,
                         const struct layout *layout) {
    for (size_t i = 0; i < wire_count(value); i++) {
        char inner[KEY_PATH_SIZE];
        struct wire_bytes key = wire_data(wire_key(value, i));
        const char *dot = *path ? "." : "";
        if (wire_kind(value) == WIRE_MAP)
            snprintf(inner, sizeof inner, "%s%s%.*s", path, dot, (int)key.size,
                     (const char *)key.data);
        else
            snprintf(inner, sizeof inner, "%s%s%zu", path, dot, i);
        if (!is_flat(wire_item(value, i))) {
            print_leaves(wire_item(value, i), inner, layout);
            continue;
        }
        fputs(layout->before, stdout);
        escape_print(stdout, inner, strlen(inner));
        fputs(layout->between, stdout);
        print_flat(wire_item(value, i));
        fputs(layout->after, stdout);
    }
}

void print_reply(const struct session *session, const pinna_reply *reply) {
    struct document document = document_of(reply);
    if (session->json)
        wire_json_write(stdout, document.root, false);
    else
        print_leaves(document.root, "", &(struct layout){"", ": ", "\n"});
    document_free(&document);
}

void print_pairs(const char *prefix, const struct wire_value *value) {
    escape_print(stdout, prefix, strlen(prefix));
    print_leaves(value, "", &(struct layout){" ", "=", ""});
    putchar('\n');
}

bool output_is_screen(void) {
    const char *terminal = getenv("TERM");
    return os_is_terminal(OS_STDOUT) && terminal && strcmp(terminal, "dumb") != 0;
}
