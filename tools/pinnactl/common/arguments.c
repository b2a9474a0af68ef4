#include <stdlib.h>
#include <string.h>

#include "common/command.h"
#include "common/output.h"

enum { SERVER, SCENE, JSON, HELP, VERSION };

const struct command_option global_options[COMMAND_OPTIONS_MAX] = {
    [SERVER] = {"server", "ADDRESS",
                "a socket's path, or tcp://HOST:PORT with the token in $PINNA_TOKEN"},
    [SCENE] = {"scene", "NAME", "the scene to act on, or its game, if not \"default\""},
    [JSON] = {"json", NULL, "print results as JSON, one a line"},
    [HELP] = {"help", NULL, "describe pinnactl, or the command"},
    [VERSION] = {"version", NULL, "print the version"},
};

static int find_option(const struct command_option *options, const char *name, size_t length) {
    for (int i = 0; i < COMMAND_OPTIONS_MAX && options[i].name; i++)
        if (strlen(options[i].name) == length && memcmp(options[i].name, name, length) == 0)
            return i;
    return -1;
}

static bool is_option(const char *word) {
    return (strncmp(word, "--", 2) == 0 && word[2]) || strcmp(word, "-h") == 0;
}

static void set_global(struct globals *globals, int index, const char *value) {
    if (index == SERVER) globals->session->server = value;
    if (index == SCENE) globals->session->scene = value;
    globals->session->json |= index == JSON;
    globals->wants_help |= index == HELP;
    globals->wants_version |= index == VERSION;
}

/* Returns how many words it took, or 0 after a complaint. `arguments` is NULL before a command. */
static int take_option(struct arguments *arguments, struct globals *globals, char **words,
                       int count) {
    const char *name = strcmp(*words, "-h") == 0 ? "help" : *words + 2;
    size_t length = strcspn(name, "=");
    int own = arguments ? find_option(arguments->command->options, name, length) : -1;
    int global = find_option(global_options, name, length);
    if (own < 0 && global < 0) {
        complain("--%.*s is not an option; see pinnactl %s%s--help", (int)length, name,
                 arguments ? arguments->command->name : "", arguments ? " " : "");
        return 0;
    }
    const struct command_option *option =
        own >= 0 ? &arguments->command->options[own] : &global_options[global];
    bool is_joined = name[length] == '=', takes_next = option->value && !is_joined;
    if ((is_joined && !option->value) || (takes_next && count < 2)) {
        complain("--%s takes %s", option->name, option->value ? option->value : "no value");
        return 0;
    }
    const char *value = takes_next ? words[1] : name + length + is_joined;
    if (own >= 0)
        arguments->options[own] = value;
    else
        set_global(globals, global, value);
    return 1 + takes_next;
}

int arguments_parse_globals(struct globals *globals, char **words, int count) {
    int at = 0;
    for (int taken; at < count && is_option(words[at]); at += taken)
        if (!(taken = take_option(NULL, globals, words + at, count - at))) return -1;
    return at;
}

bool arguments_parse(struct arguments *arguments, struct globals *globals) {
    char **words = arguments->words;
    int kept = 0;
    bool has_ended = false;
    for (int at = 0, taken; at < arguments->count; at += taken) {
        taken = 1;
        if (!has_ended && strcmp(words[at], "--") == 0)
            has_ended = true;
        else if (has_ended || !is_option(words[at]))
            words[kept++] = words[at];
        else if (!(taken = take_option(arguments, globals, words + at, arguments->count - at)))
            return false;
    }
    arguments->count = kept;
    return true;
}

const char *arguments_option(const struct arguments *arguments, const char *name) {
    int index = find_option(arguments->command->options, name, strlen(name));
    return index < 0 ? NULL : arguments->options[index];
}

bool arguments_number(const struct arguments *arguments, const char *name, double low, double high,
                      double *number) {
    const char *text = arguments_option(arguments, name);
    if (!text) return true;
    char *end;
    *number = strtod(text, &end);
    if (*text && !*end && *number >= low && *number <= high) return true;
    complain("--%s must be a number from %g to %g, got \"%s\"", name, low, high, text);
    return false;
}

const struct command *command_find(const struct command *const *table, char *const *words,
                                   int count, int *taken) {
    const struct command *found = NULL;
    for (const struct command *const *entry = table; count && *entry; entry++) {
        const char *name = (*entry)->name;
        size_t length = strcspn(name, " ");
        if (strlen(words[0]) != length || memcmp(words[0], name, length) != 0) continue;
        if (name[length] ? count < 2 || strcmp(words[1], name + length + 1) != 0 : found != NULL)
            continue;
        found = *entry;
        *taken = name[length] ? 2 : 1;
    }
    return found;
}
