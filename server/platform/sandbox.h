/* A sandbox: a child process that runs this same program, and can only compute. It cannot open a
 * file or a socket or start a process, its memory is capped, and it ends when its parent does.
 *
 * Parent and child share one block of memory, and take turns with it: the parent writes a request
 * and calls the child, perhaps handing it an open file; the child writes an answer and calls back.
 * The child cannot resize the block, but can write to it at any time, so the parent must copy what
 * it needs before checking it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- The parent. One thread at a time may use a sandbox. ---- */

struct os_sandbox;

/* Does not wait for the child to be ready. The child may take `most_bytes` of memory besides the
 * shared block, whose pages cost nothing until they are used. The calling thread must outlive the
 * child. NULL and errno on failure. */
struct os_sandbox *os_sandbox_start(size_t shared_bytes, int64_t most_bytes);

void *os_sandbox_memory(const struct os_sandbox *sandbox);

/* Never blocks. The child gets its own copy of `file`, unless that is -1. False if it has gone. */
bool os_sandbox_call(struct os_sandbox *sandbox, int file);

enum os_sandbox_news { OS_SANDBOX_SILENT, OS_SANDBOX_ANSWERED, OS_SANDBOX_GONE };
enum os_sandbox_news os_sandbox_wait(struct os_sandbox *sandbox, int milliseconds);

/* Kills the child, and frees the sandbox once the child has exited. Never blocks: while it gives
 * false, call it again later, and nothing else. */
bool os_sandbox_end(struct os_sandbox *sandbox);

/* An open file with no name, which holds a copy of the bytes and which a child cannot change. -1
 * and errno on failure. */
int os_sandbox_file_from_bytes(const void *bytes, size_t size);

/* ---- The child ---- */

/* Whether os_sandbox_start() started this process. */
bool os_sandbox_is_child(int argc, char **argv);

/* Gives up the process's rights, and returns the shared block. Exits if there is no block or no
 * parent. `error` becomes 0, or an errno if the system could not confine the process. */
void *os_sandbox_enter(char **argv, int *error);

/* Waits for the parent's call, and returns the file that came with it, or -1. Exits when the parent
 * has gone. */
int os_sandbox_await_call(void);

void os_sandbox_answer(void);
