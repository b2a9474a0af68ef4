#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static bool fail_with_errno(const struct atomic_file *atomic, struct fault *fault) {
    fault_from_errno(fault, errno, atomic->name);
    return false;
}

static bool may_replace(const struct atomic_file *atomic, const struct stat *old,
                        struct fault *fault) {
    if (!S_ISREG(old->st_mode))
        return fail(fault, FAULT_IO, "%s: it is %s", atomic->name,
                    S_ISDIR(old->st_mode) ? "a folder" : "not a regular file");
    return access(atomic->target, W_OK) == 0 || fail_with_errno(atomic, fault);
}

/* In the target's folder, since a rename cannot cross file systems. */
static int create_beside_target(struct atomic_file *atomic, mode_t mode) {
    uint64_t mark;
    errno = -uv_random(NULL, NULL, &mark, sizeof mark, 0, NULL);
    if (errno) return -1;
    const char *slash = strrchr(atomic->target, '/');
    snprintf(atomic->path, sizeof atomic->path, "%.*s.pinna-%016" PRIx64 ".part",
             slash ? (int)(slash + 1 - atomic->target) : 0, atomic->target, mark);
    return open(atomic->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

int atomic_file_open(struct atomic_file *atomic, const char *name, mode_t mode,
                     struct fault *fault) {
    struct stat old;
    atomic->name = name;
    bool exists = realpath(name, atomic->target) && stat(atomic->target, &old) == 0;
    if (!exists) snprintf(atomic->target, sizeof atomic->target, "%s", name);
    if (exists && !may_replace(atomic, &old, fault)) return -1;

    int descriptor = create_beside_target(atomic, exists ? S_IRUSR | S_IWUSR : mode);
    if (descriptor < 0)
        fail_with_errno(atomic, fault);
    else if (exists)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    return descriptor;
}

bool atomic_file_commit(struct atomic_file *atomic, struct fault *fault) {
    if (rename(atomic->path, atomic->target) == 0) return true;
    fail_with_errno(atomic, fault);
    atomic_file_discard(atomic);
    return false;
}

void atomic_file_discard(struct atomic_file *atomic) {
    unlink(atomic->path);
}
