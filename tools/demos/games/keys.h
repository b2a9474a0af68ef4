/* The player's keys, from the terminal or from a script.
 *
 * A script has one command a line: a key's name with an optional count ("left 3"), or "wait
 * SECONDS". It is read as it is played, so a program can write it while it listens. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "platform/terminal.h"

enum key {
    KEY_NONE,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_FORWARD,
    KEY_BACK,
    KEY_CLAP,
    KEY_MODEL,
    KEY_STATUS,
    KEY_HELP,
    KEY_QUIT,
    KEY_WRONG, /* a wrong line in the script, already reported */
};

struct keys {
    FILE *script; /* NULL for the terminal */
    int line, last_byte;
    int step_ticks; /* how long a step takes, and so each key of a script */
    enum key repeated;
    long repeats, idle_ticks;

    bool changed_terminal;
    struct os_terminal original;
    enum { PLAIN, AFTER_ESCAPE, IN_SEQUENCE } parsing;
};

/* `script` is a path, "-" for standard input, or NULL for the terminal. */
bool keys_open(struct keys *keys, const char *script);
void keys_close(struct keys *keys);

/* Call once a tick. It waits for a script's next line, but never for the terminal. */
enum key keys_next(struct keys *keys, double tick_seconds);
