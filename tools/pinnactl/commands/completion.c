/* Completion for bash. The script hands the line back to this command, which knows the tables. */
#include <stdio.h>

#include "common/command.h"
#include "common/output.h"
#include "protocol/table.h"

static const char script[] =
    "_pinnactl() {\n"
    "    local line=${COMP_LINE:0:COMP_POINT} words\n"
    "    read -ra words <<<\"$line\"\n"
    "    [[ $line == *[[:space:]] ]] && words+=(\"\")\n"
    "    mapfile -t COMPREPLY < <(\"$1\" completion -- \"${words[@]:1}\" 2>/dev/null)\n"
    "    [[ ${COMPREPLY[0]-} == *[=.] ]] && compopt -o nospace 2>/dev/null\n"
    "    return 0\n"
    "}\n"
    "complete -o default -F _pinnactl pinnactl\n";

static void offer(const char *typed, const char *before, const char *word, int length,
                  const char *after) {
    char whole[4 * WIRE_KEY_SIZE];
    snprintf(whole, sizeof whole, "%s%.*s%s", before, length, word, after);
    if (strncmp(whole, typed, strlen(typed)) == 0) say("%s", whole);
}

static void offer_options(const char *typed, const struct command_option *options) {
    for (int i = 0; i < COMMAND_OPTIONS_MAX && options[i].name; i++)
        offer(typed, "--", options[i].name, -1, "");
}

/* The first words of commands; or, after `first`, the second words. */
static void offer_commands(const struct command *const *table, const char *typed,
                           const char *first) {
    for (const struct command *const *command = table; *command; command++) {
        const char *name = (*command)->name;
        size_t length = strcspn(name, " ");
        if (!first)
            offer(typed, "", name, (int)length, "");
        else if (name[length] && wire_bytes_equal((struct wire_bytes){name, length}, first))
            offer(typed, "", name + length + 1, -1, "");
    }
}

/* Bash takes what follows = as a word of its own. */
static void offer_values(const char *typed, const struct wire_type *type) {
    for (size_t i = 0; type->kind == WIRE_TYPE_ENUM && i < type->count; i++)
        offer(typed, "", type->names[i], -1, "");
    if (type->kind != WIRE_TYPE_BOOL) return;
    offer(typed, "", "true", -1, "");
    offer(typed, "", "false", -1, "");
}

static void offer_keys(const char *typed, const struct wire_type *type, const char *prefix) {
    for (size_t i = 0; i < type->count; i++) {
        const struct wire_field *field = &type->fields[i];
        bool is_group = field->type->kind == WIRE_TYPE_STRUCT;
        char key[2 * WIRE_KEY_SIZE];
        snprintf(key, sizeof key, "%s%s%c", prefix, field->name, is_group ? '.' : '=');
        if (strncmp(typed, key, strlen(key)) != 0)
            offer(typed, "", key, -1, "");
        else if (is_group)
            offer_keys(typed, field->type, key);
        else
            offer_values(typed + strlen(key), field->type);
    }
}

static bool takes_value(const struct command_option *options, const char *word) {
    for (int i = 0; i < COMMAND_OPTIONS_MAX && options[i].name; i++)
        if (strcmp(word + 2, options[i].name) == 0) return options[i].value != NULL;
    return false;
}

/* Leaves only the words that are no options. -1 if an option's value comes next. */
static int drop_options(const struct command *const *table, char **words, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const struct command *command = command_find(table, words, kept, &(int){0});
        if (strncmp(words[i], "--", 2) != 0)
            words[kept++] = words[i];
        else if (takes_value(global_options, words[i]) ||
                 (command && takes_value(command->options, words[i])))
            if (++i == count) return -1;
    }
    return kept;
}

static void complete(const struct command *const *table, char **words, int count,
                     const char *typed) {
    int taken = 0;
    const struct command *command = command_find(table, words, count, &taken);
    if (*typed == '-') {
        if (command) offer_options(typed, command->options);
        offer_options(typed, global_options);
        return;
    }
    if (count <= 1) offer_commands(table, typed, count ? words[0] : NULL);
    if (!command) return;
    bool is_call = strcmp(command->name, "call") == 0, is_help = strcmp(command->name, "help") == 0;
    if (is_help && count == taken) offer_commands(table, typed, NULL);
    for (size_t i = 0; (is_call || is_help) && count == taken && i < wire_method_count; i++)
        offer(typed, "", wire_methods[i].name, -1, "");
    const char *name = is_call && count > taken ? words[taken] : command->method;
    const struct wire_method *method = name ? wire_find_method(wire_bytes_of(name), NULL) : NULL;
    if (method && (count > taken || !command->min_words)) offer_keys(typed, method->params, "");
}

static int run(struct session *session, const struct arguments *arguments) {
    (void)session;
    if (!arguments->count) {
        fputs(script, stdout);
        return EXIT_DONE;
    }
    const char *typed = arguments->words[arguments->count - 1];
    int count = drop_options(arguments->table, arguments->words, arguments->count - 1);
    if (count >= 0) complete(arguments->table, arguments->words, count, typed);
    return EXIT_DONE;
}

const struct command completion_command = {
    .name = "completion",
    .usage = "[-- WORD...]",
    .summary = "print the script that completes pinnactl in bash",
    .details = "With words, it prints what the last of them could become.\n"
               " source <(pinnactl completion)",
    .max_words = ANY_NUMBER,
    .run = run,
};
