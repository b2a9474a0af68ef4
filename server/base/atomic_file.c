#include "base/atomic_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "platform/clocks.h"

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

static int folder_length(const struct atomic_file *atomic) {
    return (int)(os_path_name(atomic->target) - atomic->target);
}

/* In the target's folder, since a rename cannot cross file systems. */
static const char *choose_path(struct atomic_file *atomic) {
    const char *ending = strrchr(os_path_name(atomic->name), '.');
    snprintf(atomic->path, sizeof atomic->path, "%.*s.pinna-%" PRIx64 ".part%.16s",
             folder_length(atomic), atomic->target, (uint64_t)os_now_ns() ^ (uintptr_t)atomic << 16,
             ending ? ending : "");
    return atomic->path;
}

static int create(struct atomic_file *atomic, unsigned flags, bool needs_name) {
    snprintf(atomic->path, sizeof atomic->path, "%.*s.", folder_length(atomic), atomic->target);
    int descriptor = needs_name ? -1 : os_open_unnamed(atomic->path, flags, &atomic->keeper);
    if (descriptor >= 0) return descriptor;
    return os_open(choose_path(atomic), OS_READ | OS_WRITE | OS_NEW | flags);
}

static int begin(struct atomic_file *atomic, const char *name, bool is_private, bool needs_name,
                 struct fault *fault) {
    struct os_file_status old;
    atomic->name = name;
    atomic->keeper = -1;
    bool exists = os_path_resolve(name, atomic->target) && os_path_status(atomic->target, &old);
    if (!exists) snprintf(atomic->target, sizeof atomic->target, "%s", name);
    if (exists && !may_replace(atomic, &old, fault)) return -1;
    atomic->replaces = exists;

    int descriptor = create(atomic, exists || is_private ? OS_PRIVATE : 0, needs_name);
    if (descriptor < 0)
        fail_with_errno(atomic, fault);
    else if (exists)
        os_file_set_permissions(descriptor, old.permissions);
    return descriptor;
}

int atomic_file_open(struct atomic_file *atomic, const char *name, bool is_private,
                     struct fault *fault) {
    return begin(atomic, name, is_private, false, fault);
}

bool atomic_file_reserve(struct atomic_file *atomic, const char *name, struct fault *fault) {
    int descriptor = begin(atomic, name, false, true, fault);
    if (descriptor >= 0) os_file_close(descriptor);
    return descriptor >= 0;
}

bool atomic_file_commit(struct atomic_file *atomic, struct fault *fault) {
    bool has_name = atomic->keeper < 0 || os_file_name(atomic->keeper, choose_path(atomic));
    if (has_name) os_close(&atomic->keeper);
    if (has_name && os_rename(atomic->path, atomic->target)) return true;
    fail_with_errno(atomic, fault);
    atomic_file_discard(atomic);
    return false;
}

void atomic_file_discard(struct atomic_file *atomic) {
    if (atomic->keeper < 0) os_remove(atomic->path);
    os_close(&atomic->keeper);
}
