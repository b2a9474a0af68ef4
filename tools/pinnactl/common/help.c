#include "common/help.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

enum { WIDTH = 80, COLUMN = 22 };
#define HUGE_BOUND 1e6 /* a range that reaches this far says nothing useful */

/* Goes on from column `at`, and begins further lines at `indent`. */
static void print_wrapped(FILE *stream, const char *text, int length, int at, int indent) {
    for (const char *end = text + length; text < end;) {
        const char *space = memchr(text, ' ', (size_t)(end - text));
        int word = (int)((space ? space : end) - text);
        if (at > indent && at + 1 + word > WIDTH) {
            fputc('\n', stream);
            at = 0;
        }
        at += fprintf(stream, "%*s%.*s", at < indent ? indent - at : at > indent, "", word, text);
        text += word + 1;
    }
    fputc('\n', stream);
}

static void print_entry(FILE *stream, const char *term, const char *text) {
    int at = fprintf(stream, "  %s", term);
    if (at >= COLUMN - 1) {
        fputc('\n', stream);
        at = 0;
    }
    print_wrapped(stream, text, (int)strlen(text), at, COLUMN);
}

static void print_options(FILE *stream, const struct command_option *options) {
    for (int i = 0; i < COMMAND_OPTIONS_MAX && options[i].name; i++) {
        char term[WIDTH];
        snprintf(term, sizeof term, "--%s%s%s", options[i].name, options[i].value ? " " : "",
                 options[i].value ? options[i].value : "");
        if (!i) fputs("\nOptions:\n", stream);
        print_entry(stream, term, options[i].doc);
    }
}

void help_print_overview(FILE *stream, const struct command *const *table) {
    fputs("Usage: pinnactl [--server ADDRESS] [--scene NAME] [--json] COMMAND ...\n"
          "Plays sounds through the Pinna audio server, and looks inside it.\n\nCommands:\n",
          stream);
    for (const struct command *const *command = table; *command; command++)
        print_entry(stream, (*command)->name, (*command)->summary);
    print_options(stream, global_options);
    fputs("\nValues are KEY=VALUE, with 1,0,-2 for a vector:\n"
          "  pinnactl play door.ogg position=3,0,-2\n\n"
          "pinnactl COMMAND --help describes a command, and pinnactl help METHOD a method.\n"
          "Exit status: 0 done, 1 refused or failed, 2 wrong usage.\n",
          stream);
}

__attribute__((format(printf, 2, 3))) static void append(char text[SUMMARY_SIZE],
                                                         const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, SUMMARY_SIZE - length, format, arguments);
    va_end(arguments);
}

static void append_default(char summary[SUMMARY_SIZE], const struct wire_type *type,
                           const void *value) {
    switch (type->kind) {
    case WIRE_TYPE_BOOL:
        append(summary, "; default %s", *(const bool *)value ? "true" : "false");
        break;
    case WIRE_TYPE_INT: append(summary, "; default %" PRId64, *(const int64_t *)value); break;
    case WIRE_TYPE_FLOAT: append(summary, "; default %g", *(const float *)value); break;
    case WIRE_TYPE_DOUBLE: append(summary, "; default %g", *(const double *)value); break;
    case WIRE_TYPE_ENUM: append(summary, "; default %s", type->names[*(const int *)value]); break;
    case WIRE_TYPE_VECTOR:
        for (size_t i = 0; i < type->count; i++)
            append(summary, "%s%g", i ? "," : "; default ", ((const float *)value)[i]);
        break;
    default: break;
    }
}

void help_summarise_field(char summary[SUMMARY_SIZE], const struct wire_field *field,
                          const void *defaults) {
    const struct wire_type *type = field->type;
    bool has_range = type->bounded && type->kind != WIRE_TYPE_VECTOR && type->high < HUGE_BOUND;
    *summary = '\0';
    if (type->kind == WIRE_TYPE_ENUM)
        for (size_t i = 0; i < type->count; i++)
            append(summary, "%s%s", i ? ", " : "", type->names[i]);
    else if (has_range)
        append(summary, "%s%g to %g", type->above ? "above " : "", type->low, type->high);
    else
        append(summary, "%s", wire_type_name(type));
    if (field->unit && *field->unit >= 'a') append(summary, ", %s", field->unit);
    if (field->required) append(summary, "; required");
    if (field->has_default && defaults)
        append_default(summary, type, wire_field_value(field, defaults));
}

/* `hides_given` leaves out the keys that a command fills in itself. */
static void print_fields(const struct wire_type *type, const char *prefix, bool hides_given) {
    for (size_t i = 0; i < type->count; i++) {
        const struct wire_field *field = &type->fields[i];
        if (strcmp(field->name, "scene") == 0 && !*prefix && hides_given) continue;
        if (hides_given && (field->required || strcmp(field->name, "handle") == 0)) continue;
        char key[2 * WIRE_KEY_SIZE], summary[SUMMARY_SIZE], text[2 * SUMMARY_SIZE];
        bool is_group = field->type->kind == WIRE_TYPE_STRUCT;
        snprintf(key, sizeof key, "%s%s%s", prefix, field->name, is_group ? "." : "");
        if (is_group) {
            print_fields(field->type, key, false);
            continue;
        }
        help_summarise_field(summary, field, type->defaults);
        snprintf(text, sizeof text, "%s (%s)", field->doc, summary);
        print_entry(stdout, key, text);
    }
}

static void print_details(const char *details) {
    for (bool was_example = false; details && *details;) {
        int length = (int)strcspn(details, "\n");
        bool is_example = *details == ' ';
        if (length && !(is_example && was_example)) putchar('\n');
        if (is_example)
            printf(" %.*s\n", length, details);
        else if (length)
            print_wrapped(stdout, details, length, 0, 0);
        was_example = is_example;
        details += length + (details[length] == '\n');
    }
}

void help_print_command(const struct command *command) {
    printf("Usage: pinnactl %s%s%s%s\n", command->name,
           command->options->name ? " [OPTION...]" : "", *command->usage ? " " : "",
           command->usage);
    printf("%c%s.\n", toupper(*command->summary), command->summary + 1);
    print_details(command->details);
    print_options(stdout, command->options);
    const struct wire_method *method =
        command->method ? wire_find_method(wire_bytes_of(command->method), NULL) : NULL;
    if (!method) return;
    puts("\nKeys:");
    print_fields(method->params, "", true);
}

void help_print_method(const struct wire_method *method) {
    printf("Usage: pinnactl call %s [KEY=VALUE...]\n", method->name);
    print_wrapped(stdout, method->doc, (int)strlen(method->doc), 0, 0);
    puts("\nKeys:");
    print_fields(method->params, "", false);
    if (!method->result) return;
    puts("\nResult:");
    for (size_t i = 0; i < method->result->count; i++)
        print_entry(stdout, method->result->fields[i].name, method->result->fields[i].doc);
}

void help_print_methods(void) {
    for (size_t i = 0; i < wire_method_count; i++)
        print_entry(stdout, wire_methods[i].name, wire_methods[i].doc);
}
