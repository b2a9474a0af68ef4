/* The terminal and the keyboard, for the tools. Keys are read with os_read(OS_STDIN, ...). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { OS_STDIN, OS_STDOUT };

bool os_is_terminal(int file);

/* The terminal's settings, to be put back. */
struct os_terminal {
    uint64_t opaque[16];
};

/* Makes each key arrive at once, and unechoed. False if stdin is no terminal. */
bool os_terminal_take_keys(struct os_terminal *saved);
void os_terminal_restore(const struct os_terminal *saved, bool drop_unread_keys);

enum { OS_READY_STDIN = 1, OS_READY_SOCKET = 2 };

/* Sleeps until stdin, if it is wanted, or the socket, which may be -1, can be read or has ended.
 * Returns the OS_READY bits; 0 when the time ran out, and -1 if a signal came first. */
int os_wait_for_input(bool wants_stdin, int socket, int milliseconds);
