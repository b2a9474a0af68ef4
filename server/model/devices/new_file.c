#include "model/devices/new_file.h"

#include <errno.h>

#include "base/atomic_file.h"
#include "platform/files.h"

static struct file_writer *replace(const char *path, const struct file_description *description,
                                   struct fault *fault) {
    struct atomic_file file;
    int descriptor = atomic_file_open(&file, path, false, fault);
    if (descriptor < 0) return NULL;
    struct file_writer *writer = file_writer_open(descriptor, path, description, fault);
    if (!writer) {
        atomic_file_discard(&file);
        return NULL;
    }
    if (atomic_file_commit(&file, fault)) return writer;
    file_writer_close(writer, &(struct fault){0});
    return NULL;
}

struct file_writer *new_sound_file(const char *path, bool overwrite,
                                   const struct file_description *description,
                                   struct fault *fault) {
    int descriptor = os_open(path, OS_READ | OS_WRITE | OS_NEW);
    if (descriptor >= 0) {
        struct file_writer *writer = file_writer_open(descriptor, path, description, fault);
        if (!writer) os_remove(path);
        return writer;
    }
    if (errno != EEXIST)
        fault_from_errno(fault, errno, path);
    else if (overwrite)
        return replace(path, description, fault);
    else
        fault_format(fault, FAULT_IO, "%s: it exists, and only `overwrite` replaces it", path);
    return NULL;
}
