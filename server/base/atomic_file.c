#include "base/atomic_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static bool fail_with_errno(const struct atomic_file *atomic, struct fault *fault) {
    fault_from_errno(fault, errno, atomic->name);
    return false;
}

static bool may_replace(const struct atomic_file *atomic, const struct os_file_status *old,
                        struct fault *fault) {
    if (old->kind != OS_FILE_REGULAR)
        return fail(fault, FAULT_IO, "%s: it is %s", atomic->name,
                    old->kind == OS_FILE_FOLDER ? "a folder" : "not a regular file");
    return os_path_is_writable(atomic->target) || fail_with_errno(atomic, fault);
}

/* In the target's folder, since a rename cannot cross file systems. */
static int create_beside_target(struct atomic_file *atomic, bool is_private) {
    uint64_t mark;
    errno = -uv_random(NULL, NULL, &mark, sizeof mark, 0, NULL);
    if (errno) return -1;
    snprintf(atomic->path, sizeof atomic->path, "%.*s.pinna-%016" PRIx64 ".part",
             (int)(os_path_name(atomic->target) - atomic->target), atomic->target, mark);
    return os_open(atomic->path, OS_READ | OS_WRITE | OS_NEW | (is_private ? OS_PRIVATE : 0));
}

int atomic_file_open(struct atomic_file *atomic, const char *name, bool is_private,
                     struct fault *fault) {
    struct os_file_status old;
    atomic->name = name;
    bool exists = os_path_resolve(name, atomic->target) && os_path_status(atomic->target, &old);
    if (!exists) snprintf(atomic->target, sizeof atomic->target, "%s", name);
    if (exists && !may_replace(atomic, &old, fault)) return -1;

    int descriptor = create_beside_target(atomic, exists || is_private);
    if (descriptor < 0)
        fail_with_errno(atomic, fault);
    else if (exists)
        os_file_set_permissions(descriptor, old.permissions);
    return descriptor;
}

bool atomic_file_commit(struct atomic_file *atomic, struct fault *fault) {
    if (os_rename(atomic->path, atomic->target)) return true;
    fail_with_errno(atomic, fault);
    atomic_file_discard(atomic);
    return false;
}

void atomic_file_discard(struct atomic_file *atomic) {
    os_remove(atomic->path);
}
