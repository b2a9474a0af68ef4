/* What a command of pinnactl is, and the parsing of its command line.
 *
 * A command is one file in commands/ that defines a `struct command`, and its name in
 * commands/table.c. Its help, its part of the man page and its completion come from that struct. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/session.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };
enum { COMMAND_OPTIONS_MAX = 8, ANY_NUMBER = 1 << 20 };

struct command_option {
    const char *name;  /* "out", for --out */
    const char *value; /* "FILE", or NULL for a switch */
    const char *doc;
};

/* What followed the command's name. Options may stand anywhere among the words. */
struct arguments {
    const struct command *command;
    char **words;
    int count;
    const char *options[COMMAND_OPTIONS_MAX];
    const struct command *const *table; /* every command, for those that describe the others */
};

struct command {
    const char *name;    /* one word, or two: "bank check" */
    const char *usage;   /* its words: "FILE [KEY=VALUE...]" */
    const char *summary; /* one line, in lower case, with no full stop */
    const char *details; /* paragraphs for --help; a line that starts with a space is an example */
    const char *method;  /* the method whose parameters its KEY=VALUE words are, if any */
    struct command_option options[COMMAND_OPTIONS_MAX];
    int min_words, max_words;
    int (*run)(struct session *session, const struct arguments *arguments); /* an EXIT_ value */
};

/* The option's value, "" for a switch that is on, or NULL if it was not given. */
const char *arguments_option(const struct arguments *arguments, const char *name);

/* Leaves `number` alone if the option was not given. Complains and is false if it is no number
 * from `low` to `high`. */
bool arguments_number(const struct arguments *arguments, const char *name, double low, double high,
                      double *number);

/* The options that every command takes, before its name or after it. */
struct globals {
    struct session *session;
    bool wants_help, wants_version;
};

extern const struct command_option global_options[COMMAND_OPTIONS_MAX];

/* Returns how many of the first words were options, or -1 after a complaint. */
int arguments_parse_globals(struct globals *globals, char **words, int count);

/* Takes the options out from among the words. False after a complaint. */
bool arguments_parse(struct arguments *arguments, struct globals *globals);

/* The command with the longest name that the words begin with, or NULL. `table` ends with NULL. */
const struct command *command_find(const struct command *const *table, char *const *words,
                                   int count, int *taken);
