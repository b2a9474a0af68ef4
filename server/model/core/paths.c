#include "model/core/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

bool path_make_absolute(const struct wire_settings *settings, const char *path,
                        char absolute[OS_PATH_SIZE], struct fault *fault) {
    if (!*path) return fail(fault, FAULT_INVALID, "path is empty");
    bool is_absolute = os_path_is_absolute(path);
    if (!is_absolute && !settings->sound_root)
        return fail(fault, FAULT_INVALID,
                    "path \"%s\" is relative, and the daemon has no --sound-root", path);
    int length = is_absolute
                     ? snprintf(absolute, OS_PATH_SIZE, "%s", path)
                     : snprintf(absolute, OS_PATH_SIZE, "%s/%s", settings->sound_root, path);
    os_path_use_slashes(absolute);
    return length < OS_PATH_SIZE ||
           fail(fault, FAULT_INVALID, "path is over %d bytes", OS_PATH_SIZE - 1);
}

/* The root is already free of symlinks. */
static bool lies_under(const char *root, const char *real) {
    size_t length = strlen(root) - !*os_path_name(root); /* a drive's top ends with a slash */
    return strncmp(real, root, length) == 0 && (real[length] == '/' || !real[length]);
}

/* Decided by as much of the path as exists, so that the answer tells a remote client nothing of
 * what lies outside. A symlink that leads nowhere may lead outside. */
static bool leads_under(const char *root, const char *absolute) {
    char part[OS_PATH_SIZE], real[OS_PATH_SIZE];
    struct os_file_status status;
    if (os_path_is_network(absolute) && !lies_under(root, absolute)) return false;
    snprintf(part, sizeof part, "%s", absolute);
    while (!os_path_resolve(part, real)) {
        char *slash = strrchr(part, '/');
        if (!slash || slash == part || os_link_status(part, &status)) return false;
        if (strcmp(slash, "/..") == 0) return false;
        *slash = 0;
    }
    return lies_under(root, real);
}

/* A symlink could change between the check and the open, so the open file is checked too. */
static bool is_open_under(const char *root, int file) {
    char real[OS_PATH_SIZE];
    return os_file_path(file, real) && lies_under(root, real);
}

static bool deny(const char *path, struct fault *fault) {
    return fail(fault, FAULT_DENIED, "%s: a TCP client may read only under --sound-root", path);
}

static bool check_regular(enum os_file_kind kind, const char *path, struct fault *fault) {
    if (kind == OS_FILE_REGULAR) return true;
    const char *name = kind == OS_FILE_FOLDER   ? "a folder"
                       : kind == OS_FILE_PIPE   ? "a FIFO (a pipe)"
                       : kind == OS_FILE_SOCKET ? "a socket"
                                                : "a device";
    return fail(fault, FAULT_BAD_FILE, "%s: it is %s, not a regular file", path, name);
}

static bool check_before_opening(const struct wire_settings *settings, bool remote,
                                 const char *path, char absolute[OS_PATH_SIZE],
                                 struct fault *fault) {
    struct os_file_status status;
    if (remote && !settings->sound_root) return deny(path, fault);
    if (!path_make_absolute(settings, path, absolute, fault)) return false;
    if (remote && !leads_under(settings->sound_root, absolute)) return deny(path, fault);
    if (!os_path_status(absolute, &status)) return fault_from_errno(fault, errno, path), false;
    return check_regular(status.kind, path, fault);
}

int path_open(const struct wire_settings *settings, bool remote, const char *path,
              struct fault *fault) {
    char absolute[OS_PATH_SIZE];
    if (!check_before_opening(settings, remote, path, absolute, fault)) return -1;
    int file = os_open(absolute, OS_READ);
    struct os_file_status status;
    if (file < 0 || !os_file_status(file, &status))
        fault_from_errno(fault, errno, path);
    else if (remote && !is_open_under(settings->sound_root, file))
        deny(path, fault);
    else if (check_regular(status.kind, path, fault))
        return file;
    os_close(&file);
    return -1;
}
