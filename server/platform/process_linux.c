#include "platform/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/descriptors_linux.h"
#include "platform/files.h"

enum { ARGUMENTS_MAX = 64 };

const char os_program_suffix[] = "";
const char os_path_list_separator[] = ":";

const char *os_program_name(void) {
    return program_invocation_short_name;
}

static bool resolve_file(const char *file, char *path, size_t size) {
    char resolved[OS_PATH_SIZE];
    return os_path_resolve(file, resolved) && (size_t)snprintf(path, size, "%s", resolved) < size;
}

bool os_program_file(char *path, size_t size) {
    return resolve_file("/proc/self/exe", path, size);
}

bool os_library_file(char *path, size_t size) {
    static const char landmark = 0;
    Dl_info found;
    return dladdr(&landmark, &found) && strchr(found.dli_fname, '/') &&
           resolve_file(found.dli_fname, path, size);
}

const char *os_environment(const char *name) {
    return getenv(name);
}

void os_set_environment(const char *name, const char *value) {
    setenv(name, value, 1);
}

void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    pthread_atfork(before, in_parent, in_child);
}

/* The shell puts the program in the background and exits, which orphans it: the game is left no
 * zombie, and need not be forked with all its memory and threads. */
static int spawn_orphan(pid_t *shell, const char *const *arguments,
                        const posix_spawn_file_actions_t *actions) {
    const char *words[ARGUMENTS_MAX + 1] = {"sh", "-c", "\"$0\" \"$@\" &"};
    for (int count = 3; *arguments; count++) {
        if (count == ARGUMENTS_MAX) return E2BIG;
        words[count] = *arguments++;
    }
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn(shell, "/bin/sh", actions, &attributes, (char **)words, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

os_process os_launch(const char *const *arguments, int log, int *lifeline) {
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return 0;
    int near_end = above_standard(ends[0]), far_end = above_standard(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log >= 0)
        posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, far_end, OS_LIFELINE_DESCRIPTOR);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    close_in_child(&actions, OS_LIFELINE_DESCRIPTOR + 1);

    pid_t shell = 0;
    int error = near_end < 0 || far_end < 0 ? EMFILE : spawn_orphan(&shell, arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
    os_close(&far_end);
    if (error) os_close(&near_end);
    *lifeline = near_end;
    errno = error;
    return error ? 0 : shell;
}

bool os_lifeline_is_cut(int lifeline) {
    return poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, 0) > 0;
}

void os_reap(os_process *process, bool wait) {
    if (!*process) return;
    pid_t reaped;
    do reaped = waitpid((pid_t)*process, NULL, wait ? 0 : WNOHANG);
    while (reaped < 0 && errno == EINTR);
    if (reaped) *process = 0;
}
