#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define IDLE_EXIT_SECONDS "10"
enum { LOG_BYTES_MAX = 1 << 20, OWN_ARGUMENTS = 5, SIBLING_SIZE = ADDRESS_PATH_SIZE + 8 };

static char *sibling(char path[SIBLING_SIZE], const char *socket, const char *suffix) {
    snprintf(path, SIBLING_SIZE, "%s%s", socket, suffix);
    return path;
}

static char *folder_of(char path[SIBLING_SIZE], const char *socket) {
    char *slash = strrchr(sibling(path, socket, ""), '/');
    *(slash ? slash : path) = '\0';
    return path;
}

static void remove_private_folder(struct launcher *launcher) {
    char path[SIBLING_SIZE], *socket = launcher->private_socket;
    if (!*socket) return;
    unlink(socket);
    unlink(sibling(path, socket, ".lock"));
    unlink(sibling(path, socket, ".log"));
    rmdir(folder_of(path, socket));
    *socket = '\0';
}

static size_t count_arguments(const char *const *arguments) {
    size_t count = 0;
    while (arguments && arguments[count]) count++;
    return count;
}

bool launcher_init(struct launcher *launcher, const pinna_connect_options *options) {
    *launcher = (struct launcher){.start = options->start, .lifeline = -1};
    const char *program = options->daemon_path ? options->daemon_path : getenv("PINNA_DAEMON");
    if (program && *program && !(launcher->program = strdup(program))) return false;
    size_t count = count_arguments(options->daemon_arguments);
    launcher->arguments = calloc(count + 1, sizeof(char *));
    for (size_t i = 0; launcher->arguments && i < count; i++)
        if (!(launcher->arguments[i] = strdup(options->daemon_arguments[i]))) return false;
    return launcher->arguments != NULL;
}

void launcher_free(struct launcher *launcher) {
    os_close(&launcher->lifeline);
    os_reap(&launcher->go_between, true);
    remove_private_folder(launcher);
    for (size_t i = 0; launcher->arguments && launcher->arguments[i]; i++)
        free(launcher->arguments[i]);
    free(launcher->arguments);
    free(launcher->program);
}

static bool is_program(const char *path, struct stat *status) {
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

/* Beside a file, in an installed tree or in a build tree. A place above the file may be one that
 * anybody can write to, so another user's program there does not count. */
static bool find_near(char *file, char path[PATH_MAX]) {
    static const char *const places[] = {".",         "../bin",       "../../bin",
                                         "../server", "../../server", "../../../server"};
    *strrchr(file, '/') = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        struct stat status;
        if (snprintf(path, PATH_MAX, "%s/%s/pinnad", file, places[i]) < PATH_MAX &&
            is_program(path, &status) && (!i || !status.st_uid || status.st_uid == geteuid()))
            return true;
    }
    return false;
}

static bool find_in(const char *folders, char path[PATH_MAX]) {
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        if (*folders == '/' &&
            snprintf(path, PATH_MAX, "%.*s/pinnad", length, folders) < PATH_MAX &&
            is_program(path, &(struct stat){0}))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static bool find_program(const struct launcher *launcher, char path[PATH_MAX],
                         struct fault *fault) {
    if (launcher->program)
        return (realpath(launcher->program, path) && is_program(path, &(struct stat){0})) ||
               fail(fault, FAULT_NOT_FOUND, "cannot start a daemon: %s is not a program",
                    launcher->program);
    char file[PATH_MAX];
    return (os_library_file(file, sizeof file) && find_near(file, path)) ||
           (os_program_file(file, sizeof file) && find_near(file, path)) ||
           find_in(getenv("PATH"), path) || find_in(PINNA_BINDIR, path) ||
           fail(fault, FAULT_NOT_FOUND,
                "cannot start a daemon: pinnad is not on $PATH, and $PINNA_DAEMON is not set");
}

/* -1 unless it is a plain file of this user's own. */
static int open_log(const char *socket, int flags, off_t *size) {
    char path[SIBLING_SIZE];
    int log =
        open(sibling(path, socket, ".log"), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    struct stat status = {0};
    if (log >= 0 && (fstat(log, &status) || !S_ISREG(status.st_mode) || status.st_uid != geteuid()))
        os_close(&log);
    *size = status.st_size;
    return log;
}

static int begin_log(const char *socket) {
    char folder[SIBLING_SIZE];
    mkdir(folder_of(folder, socket), 0700);
    off_t size;
    int log = open_log(socket, O_WRONLY | O_CREAT | O_APPEND, &size);
    if (log >= 0 && size > LOG_BYTES_MAX && ftruncate(log, 0)) os_close(&log);
    return log;
}

void launcher_last_log_line(const struct address *address, char *line, size_t size) {
    off_t length;
    int log = open_log(address->path, O_RDONLY, &length);
    ssize_t count = log < 0 ? 0 : pread(log, line, size - 1, MAX(0, length - (off_t)size + 1));
    os_close(&log);
    while (count > 0 && line[count - 1] == '\n') count--;
    line[MAX(count, 0)] = '\0';
    const char *newline = strrchr(line, '\n');
    if (newline) memmove(line, newline + 1, strlen(newline));
}

void launcher_note_connected(struct launcher *launcher) {
    remove_private_folder(launcher);
    launcher->is_starting = false;
    if (launcher->start != PINNA_START_PRIVATE) os_close(&launcher->lifeline);
}

static bool make_private_folder(struct launcher *launcher, struct address *address,
                                struct fault *fault) {
    const char *places[] = {getenv("XDG_RUNTIME_DIR"), getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char folder[ADDRESS_PATH_SIZE - sizeof "/socket"];
        if (!places[i] || *places[i] != '/') continue;
        size_t length = (size_t)snprintf(folder, sizeof folder, "%s/pinna-XXXXXX", places[i]);
        if (length >= sizeof folder || !mkdtemp(folder)) continue;
        snprintf(launcher->private_socket, ADDRESS_PATH_SIZE, "%s/socket", folder);
        return address_parse(address, launcher->private_socket, fault);
    }
    fault_from_errno(fault, errno, "cannot make a folder for a private daemon");
    return false;
}

bool launcher_start(struct launcher *launcher, struct address *address, struct fault *fault) {
    bool is_private = launcher->start == PINNA_START_PRIVATE;
    os_close(&launcher->lifeline);
    os_reap(&launcher->go_between, true);
    remove_private_folder(launcher);
    char program[PATH_MAX];
    if (!find_program(launcher, program, fault)) return false;
    if (is_private && !make_private_folder(launcher, address, fault)) return false;

    _Static_assert(OS_LIFELINE_DESCRIPTOR == 3, "the flag below names it");
    const char *own[OWN_ARGUMENTS] = {program, "--socket", address->path,
                                      is_private ? "--exit-with-fd" : "--idle-exit",
                                      is_private ? "3" : IDLE_EXIT_SECONDS};
    size_t count = count_arguments((const char *const *)launcher->arguments);
    const char **arguments = calloc(OWN_ARGUMENTS + count + 1, sizeof *arguments);
    if (!arguments) return fail_no_memory(fault);
    memcpy(arguments, own, sizeof own);
    memcpy(arguments + OWN_ARGUMENTS, launcher->arguments, count * sizeof *arguments);

    int log = begin_log(address->path);
    launcher->go_between = os_launch(arguments, log, &launcher->lifeline);
    if (!launcher->go_between) fault_from_errno(fault, errno, "cannot start a daemon");
    os_close(&log);
    free(arguments);
    return launcher->is_starting = launcher->go_between != 0;
}

bool launcher_is_starting(const struct launcher *launcher) {
    return launcher->is_starting && launcher->lifeline >= 0 &&
           !os_lifeline_is_cut(launcher->lifeline);
}
