/* This process, the signals that a tool catches, and starting the daemon. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

const char *os_program_name(void);

extern const char os_program_suffix[];      /* what ends the name of a program's file */
extern const char os_path_list_separator[]; /* what stands between the folders of $PATH */

/* The file that holds the running program, or the one that holds this code. */
bool os_program_file(char *path, size_t size);
bool os_library_file(char *path, size_t size);

/* getenv() for libpinna: UTF-8, whatever the game's code page is. */
const char *os_environment(const char *name);

/* Call it before any thread starts. */
void os_set_environment(const char *name, const char *value);

/* Has the three called at each fork() of this process, on a system that has such a call. */
void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

enum os_signal { OS_SIGNAL_INTERRUPT, OS_SIGNAL_TERMINATE, OS_SIGNAL_HANG_UP, OS_SIGNAL_USER };

/* The handler may only set a flag. With `once`, a second such signal has its usual effect. */
void os_catch_signal(enum os_signal which, void (*handler)(int), bool once);

/* From now on, writing to a pipe that has no reader fails instead of ending the process. */
void os_ignore_broken_pipes(void);

typedef intptr_t os_process; /* 0 is none */

enum { OS_LIFELINE_DESCRIPTOR = 3 };

/* Starts a program that is not this process's child and has none of its descriptors, but `log` as
 * stderr. `lifeline` receives one end of a channel whose other end the program has as
 * OS_LIFELINE_DESCRIPTOR, so that each side can tell when the other has gone. Returns a go-between
 * process, which exits at once, for os_reap(); or 0 and errno. */
os_process os_launch(const char *const *arguments, int log, int *lifeline);
bool os_lifeline_is_cut(int lifeline);

/* Makes `process` 0 once it has exited. */
void os_reap(os_process *process, bool wait);
