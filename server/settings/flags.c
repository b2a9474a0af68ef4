#include "settings/flags.h"

#include <stdlib.h>

#include "protocol/codec.h"

static bool is_flag(const struct wire_field *field) {
    return field->type->kind != WIRE_TYPE_ANY && field->type->kind != WIRE_TYPE_STRUCT &&
           strcmp(field->name, "version") != 0;
}

static void replace_all(char *text, size_t size, char from, char to) {
    for (size_t i = 0; i < size; i++)
        if (text[i] == from) text[i] = to;
}

/* Text that is no number stays text, and the codec then says what was wanted. */
static void put_typed(struct wire_writer *out, const struct wire_type *type, const char *text) {
    char *end;
    double number = strtod(text, &end);
    if (type && type->bounded && *text && !*end) {
        wire_put_double(out, number);
    } else if (type && type->kind == WIRE_TYPE_LIST) {
        size_t count = *text != 0;
        for (const char *at = text; *at; at++) count += *at == ',';
        wire_put_array(out, count);
        for (size_t size; count--; text += size + (count > 0))
            wire_put_str(out, text, size = strcspn(text, ","));
    } else {
        wire_put_text(out, text);
    }
}

static bool put_limit(struct wire_writer *out, const char *assignment, struct fault *fault) {
    struct wire_bytes name = {assignment, strcspn(assignment, "=")};
    if (!assignment[name.size]) return fail(fault, FAULT_INVALID, "--limit needs NAME=VALUE");
    const struct wire_field *field = wire_find_field(&wire_limits_type, name);
    wire_put_text(out, "limits");
    wire_put_map(out, 1);
    wire_put_str(out, name.data, name.size);
    put_typed(out, field ? field->type : NULL, assignment + name.size + 1);
    return true;
}

static bool fail_unknown(const char *argument, char *key, struct fault *fault) {
    const char *nearest = wire_nearest_field(&wire_settings_type, wire_bytes_of(key));
    if (!nearest || !is_flag(wire_find_field(&wire_settings_type, wire_bytes_of(nearest))))
        return fail(fault, FAULT_INVALID, "%.*s is not a flag", (int)strcspn(argument, "="),
                    argument);
    snprintf(key, WIRE_KEY_SIZE, "%s", nearest);
    replace_all(key, strlen(key), '_', '-');
    return fail(fault, FAULT_INVALID, "%.*s is not a flag; did you mean --%s?",
                (int)strcspn(argument, "="), argument, key);
}

/* Writes the flag at `*at` as a map of one key, and moves past it. */
static bool put_flag(struct wire_writer *out, char ***at, char **end, struct fault *fault) {
    const char *argument = *(*at)++, *equals = strchr(argument, '=');
    if (strncmp(argument, "--", 2) != 0)
        return fail(fault, FAULT_INVALID, "%s is not a flag", argument);
    char key[WIRE_KEY_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(argument + 2, "="), argument + 2);
    replace_all(key, strlen(key), '-', '_');
    bool negated = strncmp(key, "no_", 3) == 0, is_limit = strcmp(key, "limit") == 0;
    const struct wire_field *field =
        wire_find_field(&wire_settings_type, wire_bytes_of(negated ? key + 3 : key));
    bool is_switch = field && field->type->kind == WIRE_TYPE_BOOL;
    if (!is_limit && (!field || !is_flag(field) || (negated && !is_switch)))
        return fail_unknown(argument, key, fault);
    if (is_switch && equals) return fail(fault, FAULT_INVALID, "%s takes no value", argument);
    if (!is_switch && !equals && *at == end)
        return fail(fault, FAULT_INVALID, "%s needs a value", argument);
    const char *value = is_switch ? NULL : equals ? equals + 1 : *(*at)++;
    wire_put_map(out, 1);
    if (!field) return value && put_limit(out, value, fault);
    wire_put_text(out, field->name);
    if (value)
        put_typed(out, field->type, value);
    else
        wire_put_bool(out, !negated);
    return true;
}

bool flags_parse(struct wire_settings *flags, int count, char **arguments, struct wire_arena *arena,
                 struct fault *fault) {
    *flags = wire_settings_defaults;
    for (char **at = arguments, **end = arguments + count; at < end;) {
        struct wire_writer map = {0};
        const struct wire_value *value =
            put_flag(&map, &at, end, fault) ? wire_parse_written(arena, &map, fault) : NULL;
        wire_writer_free(&map);
        if (!value) return false;
        struct wire_settings one;
        if (!wire_decode(&wire_settings_type, value, &one, arena, fault)) {
            if (wire_member(value, "limits")) return false;
            replace_all(fault->message, strcspn(fault->message, " "), '_', '-');
            return fail(fault, fault->code, "--%s", fault->message);
        }
        wire_merge(&wire_settings_type, flags, &one);
    }
    return true;
}

static void print_wrapped(FILE *stream, const char *text) {
    enum { INDENT = 6, WIDTH = 72 };
    while (*text) {
        size_t size = strlen(text);
        const char *space = NULL;
        for (int i = 0; size > WIDTH && i < WIDTH; i++)
            if (text[i] == ' ') space = text + i;
        if (space) size = (size_t)(space - text);
        fprintf(stream, "%*s%.*s\n", INDENT, "", (int)size, text);
        text += size + (space != NULL);
    }
}

static void print_default(FILE *stream, const struct wire_field *field, const void *defaults) {
    const void *value = wire_field_value(field, defaults);
    enum wire_type_kind kind = field->has_default ? field->type->kind : WIRE_TYPE_ANY;
    if (kind == WIRE_TYPE_INT) fprintf(stream, " (%lld)", (long long)*(const int64_t *)value);
    if (kind == WIRE_TYPE_DOUBLE) fprintf(stream, " (%g)", *(const double *)value);
    if (kind == WIRE_TYPE_ENUM) fprintf(stream, " (%s)", field->type->names[*(const int *)value]);
    fputc('\n', stream);
    print_wrapped(stream, field->doc);
}

void flags_print_help(FILE *stream) {
    fputs("Usage: pinnad [FLAG]...\n"
          "Runs the Pinna audio server in the foreground. Defaults are in brackets.\n\n",
          stream);
    for (size_t i = 0; i < wire_settings_type.count; i++) {
        const struct wire_field *field = &wire_settings_type.fields[i];
        if (!is_flag(field)) continue;
        char name[WIRE_KEY_SIZE];
        snprintf(name, sizeof name, "%s", field->name);
        replace_all(name, strlen(name), '_', '-');
        fprintf(stream, "  --%s%s", field->type->kind == WIRE_TYPE_BOOL ? "no-" : "", name);
        if (*field->unit) fprintf(stream, " %s", field->unit);
        for (size_t j = 0; field->type->names && j < field->type->count; j++)
            fprintf(stream, "%c%s", j ? '|' : ' ', field->type->names[j]);
        print_default(stream, field, &wire_settings_defaults);
    }
    fputs("  --help, --version\n\nLimits, each set with --limit NAME=VALUE:\n", stream);
    for (size_t i = 0; i < wire_limits_type.count; i++) {
        fprintf(stream, "  %s", wire_limits_type.fields[i].name);
        print_default(stream, &wire_limits_type.fields[i], &wire_limits_defaults);
    }
}
