/* Sleeping until a socket has news, for a program with no event loop of libuv's.
 * Every descriptor here is closed with os_close(). */
#pragma once

#include <stdbool.h>

/* A bell ends another thread's os_wait(). It is -1 if it could not be made. */
int os_bell_create(void);
void os_bell_ring(int bell);

/* Sleeps until the socket, which may be -1, or the bell has news. False if a signal came first. */
bool os_wait(int socket, bool for_writing, int bell, double seconds);

/* One descriptor that is readable when a socket has news or a time has come. */
struct os_watch {
    int descriptor, timer, socket;
    bool for_writing;
    double due;
};

bool os_watch_open(struct os_watch *watch);
void os_watch_close(struct os_watch *watch);

/* `socket` may be -1, and `due` 0 for never. Makes no system call when nothing has changed. */
void os_watch_set(struct os_watch *watch, int socket, bool for_writing, double due);
