#include "model/devices/new_file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/atomic_file.h"
#include "platform/files.h"

static bool open_replacement(struct new_file *file, const char *path,
                             const struct file_description *description, struct fault *fault) {
    struct atomic_file *atomic = malloc(sizeof *atomic);
    if (!atomic) return fail_no_memory(fault);
    int descriptor = atomic_file_open(atomic, path, false, fault);
    if (descriptor >= 0 &&
        (file->writer = file_writer_open(descriptor, path, description, fault))) {
        file->replacement = atomic;
        return true;
    }
    if (descriptor >= 0) atomic_file_discard(atomic);
    free(atomic);
    return false;
}

bool new_file_open(struct new_file *file, const char *path, bool overwrite,
                   const struct file_description *description, struct fault *fault) {
    int descriptor = os_open(path, OS_READ | OS_WRITE | OS_NEW);
    if (descriptor >= 0) {
        file->writer = file_writer_open(descriptor, path, description, fault);
        if (!file->writer) os_remove(path);
        return file->writer;
    }
    if (errno != EEXIST) return fault_from_errno(fault, errno, path), false;
    if (overwrite) return open_replacement(file, path, description, fault);
    return fail(fault, FAULT_IO, "%s: it exists, and only `overwrite` replaces it", path);
}

void new_file_close(struct new_file *file, struct fault *fault) {
    struct fault closing;
    if (!file_writer_close(file->writer, &closing) && !fault->code) *fault = closing;
    if (file->replacement && fault->code)
        atomic_file_discard(file->replacement);
    else if (file->replacement)
        atomic_file_commit(file->replacement, fault);
    free(file->replacement);
    *file = (struct new_file){0};
}
