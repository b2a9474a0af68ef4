#include "model/core/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_make_absolute(const struct wire_settings *settings, const char *path,
                        char absolute[PATH_MAX], struct fault *fault) {
    if (!*path) return fail(fault, FAULT_INVALID, "path is empty");
    if (*path != '/' && !settings->sound_root)
        return fail(fault, FAULT_INVALID,
                    "path \"%s\" is relative, and the daemon has no --sound-root", path);
    int length = *path == '/' ? snprintf(absolute, PATH_MAX, "%s", path)
                              : snprintf(absolute, PATH_MAX, "%s/%s", settings->sound_root, path);
    return length < PATH_MAX || fail(fault, FAULT_INVALID, "path is over %d bytes", PATH_MAX - 1);
}

/* The root is already free of symlinks. */
static bool lies_under(const char *root, const char *real) {
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(real, root, length) == 0 && (real[length] == '/' || !real[length]);
}

/* Judged by as much of the path as exists, so that the answer tells a remote client nothing of
 * what lies outside. A symlink that leads nowhere may lead outside. */
static bool leads_under(const char *root, const char *absolute) {
    char part[PATH_MAX], real[PATH_MAX];
    struct stat status;
    snprintf(part, sizeof part, "%s", absolute);
    while (!realpath(part, real)) {
        char *slash = strrchr(part, '/');
        if (!slash || slash == part || lstat(part, &status) == 0) return false;
        if (strcmp(slash, "/..") == 0) return false;
        *slash = 0;
    }
    return lies_under(root, real);
}

/* A symlink could change between the check and the open, so the open file is checked too. */
static bool is_open_under(const char *root, int file) {
    char link[32], real[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = readlink(link, real, sizeof real - 1);
    if (length < 0) return false;
    real[length] = 0;
    return lies_under(root, real);
}

static bool deny(const char *path, struct fault *fault) {
    return fail(fault, FAULT_DENIED, "%s: a TCP client may read only under --sound-root", path);
}

static bool check_regular(mode_t mode, const char *path, struct fault *fault) {
    if (S_ISREG(mode)) return true;
    const char *kind = S_ISDIR(mode)    ? "a folder"
                       : S_ISFIFO(mode) ? "a FIFO (a pipe)"
                       : S_ISSOCK(mode) ? "a socket"
                                        : "a device";
    return fail(fault, FAULT_BAD_FILE, "%s: it is %s, not a regular file", path, kind);
}

static bool check_before_opening(const struct wire_settings *settings, bool remote,
                                 const char *path, char absolute[PATH_MAX], struct fault *fault) {
    struct stat status;
    if (remote && !settings->sound_root) return deny(path, fault);
    if (!path_make_absolute(settings, path, absolute, fault)) return false;
    if (remote && !leads_under(settings->sound_root, absolute)) return deny(path, fault);
    if (stat(absolute, &status) != 0) return fault_from_errno(fault, errno, path), false;
    return check_regular(status.st_mode, path, fault);
}

int path_open(const struct wire_settings *settings, bool remote, const char *path,
              struct fault *fault) {
    char absolute[PATH_MAX];
    if (!check_before_opening(settings, remote, path, absolute, fault)) return -1;
    int file = open(absolute, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        fault_from_errno(fault, errno, path);
    else if (remote && !is_open_under(settings->sound_root, file))
        deny(path, fault);
    else if (check_regular(status.st_mode, path, fault))
        return file;
    if (file >= 0) close(file);
    return -1;
}
