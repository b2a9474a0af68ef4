#include "launcher.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/files.h"
#include "platform/minmax.h"
#include "platform/process.h"

#define IDLE_EXIT_SECONDS "10"
enum { LOG_BYTES_MAX = 1 << 20, OWN_ARGUMENTS = 5, SIBLING_SIZE = ADDRESS_PATH_SIZE + 8 };

static char *sibling(char path[SIBLING_SIZE], const char *socket, const char *suffix) {
    snprintf(path, SIBLING_SIZE, "%s%s", socket, suffix);
    return path;
}

static char *folder_of(char path[SIBLING_SIZE], const char *socket) {
    size_t name = (size_t)(os_path_name(socket) - socket);
    sibling(path, socket, "")[name ? name - 1 : 0] = '\0';
    return path;
}

static void remove_private_folder(struct launcher *launcher) {
    char path[SIBLING_SIZE], *socket = launcher->private_socket;
    if (!*socket) return;
    os_remove(socket);
    os_remove(sibling(path, socket, ".lock"));
    os_remove(sibling(path, socket, ".log"));
    os_folder_remove(folder_of(path, socket));
    *socket = '\0';
}

static size_t count_arguments(const char *const *arguments) {
    size_t count = 0;
    while (arguments && arguments[count]) count++;
    return count;
}

bool launcher_init(struct launcher *launcher, const pinna_connect_options *options) {
    *launcher = (struct launcher){.start = options->start, .lifeline = -1, .log = -1};
    const char *program =
        options->daemon_path ? options->daemon_path : os_environment("PINNA_DAEMON");
    if (program && *program && !(launcher->program = strdup(program))) return false;
    size_t count = count_arguments(options->daemon_arguments);
    launcher->arguments = calloc(count + 1, sizeof(char *));
    for (size_t i = 0; launcher->arguments && i < count; i++)
        if (!(launcher->arguments[i] = strdup(options->daemon_arguments[i]))) return false;
    return launcher->arguments != NULL;
}

void launcher_free(struct launcher *launcher) {
    os_close(&launcher->log);
    os_close(&launcher->lifeline);
    os_reap(&launcher->go_between, true);
    remove_private_folder(launcher);
    for (size_t i = 0; launcher->arguments && launcher->arguments[i]; i++)
        free(launcher->arguments[i]);
    free(launcher->arguments);
    free(launcher->program);
}

static bool is_program(const char *path, struct os_file_status *status) {
    return os_path_status(path, status) && status->kind == OS_FILE_REGULAR &&
           os_path_is_executable(path);
}

/* Looks for pinnad beside `file`, and where an installed tree or a build tree would have it.
 * Anybody may be able to write to a folder above the file, so another user's program there is
 * ignored. */
static bool find_near(char *file, char path[OS_PATH_SIZE]) {
    static const char *const places[] = {".",         "../bin",       "../../bin",
                                         "../server", "../../server", "../../../server"};
    *strrchr(file, '/') = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        struct os_file_status status;
        if (snprintf(path, OS_PATH_SIZE, "%s/%s/pinnad%s", file, places[i], os_program_suffix) <
                OS_PATH_SIZE &&
            is_program(path, &status) && (!i || status.is_administrators || status.is_this_users))
            return true;
    }
    return false;
}

static bool find_in(const char *folders, char path[OS_PATH_SIZE]) {
    while (folders && *folders) {
        int length = (int)strcspn(folders, os_path_list_separator);
        if (os_path_is_absolute(folders) &&
            snprintf(path, OS_PATH_SIZE, "%.*s/pinnad%s", length, folders, os_program_suffix) <
                OS_PATH_SIZE &&
            is_program(path, &(struct os_file_status){0}))
            return true;
        folders += length + (folders[length] != '\0');
    }
    return false;
}

static bool find_program(const struct launcher *launcher, char path[OS_PATH_SIZE],
                         struct fault *fault) {
    if (launcher->program)
        return (os_path_resolve(launcher->program, path) &&
                is_program(path, &(struct os_file_status){0})) ||
               fail(fault, FAULT_NOT_FOUND, "cannot start a daemon: %s is not a program",
                    launcher->program);
    char file[OS_PATH_SIZE];
    return (os_library_file(file, sizeof file) && find_near(file, path)) ||
           (os_program_file(file, sizeof file) && find_near(file, path)) ||
           find_in(os_environment("PATH"), path) || find_in(PINNA_BINDIR, path) ||
           fail(fault, FAULT_NOT_FOUND,
                "cannot start a daemon: pinnad is not on $PATH, and $PINNA_DAEMON is not set");
}

/* Opens the daemon's log. -1 unless the log is a plain file of this user's own. */
static int open_log(const char *socket, int64_t *size) {
    char path[SIBLING_SIZE];
    os_folder_create(folder_of(path, socket));
    int log = os_open(sibling(path, socket, ".log"),
                      OS_READ | OS_CREATE | OS_APPEND | OS_PRIVATE | OS_NO_LINKS);
    struct os_file_status status = {0};
    if (log >= 0 &&
        (!os_file_status(log, &status) || status.kind != OS_FILE_REGULAR || !status.is_this_users))
        os_close(&log);
    if (log >= 0 && status.size > LOG_BYTES_MAX && os_file_truncate(log, 0)) status.size = 0;
    *size = log < 0 ? 0 : status.size;
    return log;
}

/* A log that has no name left, and so goes with the daemon. */
static int open_passing_log(void) {
    char folder[OS_PATH_SIZE], path[OS_PATH_SIZE + 8];
    snprintf(folder, sizeof folder, "%s/pinna-XXXXXX", os_temporary_folder());
    if (!os_folder_create_unique(folder)) return -1;
    snprintf(path, sizeof path, "%s/log", folder);
    int log = os_open(path, OS_READ | OS_NEW | OS_APPEND | OS_PRIVATE);
    os_folder_remove_with_files(folder);
    return log;
}

/* What keeps the log from opening often keeps the daemon from starting, and it must say so. */
static void begin_log(struct launcher *launcher, const char *socket) {
    if (launcher->log >= 0 && launcher->start != PINNA_START_PRIVATE) return;
    os_close(&launcher->log);
    launcher->log = open_log(socket, &launcher->log_start);
    if (launcher->log < 0) launcher->log = open_passing_log();
}

void launcher_last_log_line(const struct launcher *launcher, char *line, size_t size) {
    struct os_file_status log;
    size_t count = 0;
    if (launcher->log >= 0 && os_file_status(launcher->log, &log))
        count = os_read_at(launcher->log, MAX(launcher->log_start, log.size - (int64_t)size + 1),
                           line, size - 1);
    while (count > 0 && line[count - 1] == '\n') count--;
    line[count] = '\0';
    const char *newline = strrchr(line, '\n');
    if (newline) memmove(line, newline + 1, strlen(newline));
}

void launcher_note_connected(struct launcher *launcher) {
    remove_private_folder(launcher);
    os_close(&launcher->log);
    launcher->is_starting = false;
    if (launcher->start != PINNA_START_PRIVATE) os_close(&launcher->lifeline);
}

static bool make_private_folder(struct launcher *launcher, struct address *address,
                                struct fault *fault) {
    const char *places[] = {os_environment("XDG_RUNTIME_DIR"), os_temporary_folder(), "/tmp"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char folder[ADDRESS_PATH_SIZE - sizeof "/socket"];
        if (!places[i] || !os_path_is_absolute(places[i])) continue;
        size_t length = (size_t)snprintf(folder, sizeof folder, "%s/pinna-XXXXXX", places[i]);
        if (length >= sizeof folder || !os_folder_create_unique(folder)) continue;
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
    char program[OS_PATH_SIZE];
    if (!find_program(launcher, program, fault)) return false;
    if (is_private && !make_private_folder(launcher, address, fault)) return false;

    _Static_assert(OS_LIFELINE_DESCRIPTOR == 3, "--exit-with-fd below names this descriptor");
    const char *own[OWN_ARGUMENTS] = {program, "--socket", address->path,
                                      is_private ? "--exit-with-fd" : "--idle-exit",
                                      is_private ? "3" : IDLE_EXIT_SECONDS};
    size_t count = count_arguments((const char *const *)launcher->arguments);
    const char **arguments = calloc(OWN_ARGUMENTS + count + 1, sizeof *arguments);
    if (!arguments) return fail_no_memory(fault);
    memcpy(arguments, own, sizeof own);
    memcpy(arguments + OWN_ARGUMENTS, launcher->arguments, count * sizeof *arguments);

    begin_log(launcher, address->path);
    launcher->go_between = os_launch(arguments, launcher->log, &launcher->lifeline);
    if (!launcher->go_between) fault_from_errno(fault, errno, "cannot start a daemon");
    free(arguments);
    return launcher->is_starting = launcher->go_between != 0;
}

bool launcher_is_starting(const struct launcher *launcher) {
    return launcher->is_starting && launcher->lifeline >= 0 &&
           !os_lifeline_is_cut(launcher->lifeline);
}
