#include "common/output_file.h"

#include <errno.h>
#include <string.h>

#include "common/output.h"

static bool complain_of_errno(const struct output_file *file) {
    complain("%s: %s", file->path, strerror(errno));
    return false;
}

bool output_file_open(struct output_file *file, const char *path) {
    struct os_file_status old;
    struct fault fault;
    *file = (struct output_file){
        .path = path, .is_atomic = !os_path_status(path, &old) || old.kind == OS_FILE_REGULAR};
    if (!file->is_atomic) return (file->stream = os_fopen(path, "w")) || complain_of_errno(file);
    int descriptor = atomic_file_open(&file->atomic, path, false, &fault);
    if (descriptor < 0) return complain("%s", fault.message), false;
    if ((file->stream = fdopen(descriptor, "wb"))) return true;
    complain_of_errno(file);
    os_file_close(descriptor);
    atomic_file_discard(&file->atomic);
    return false;
}

void output_file_show_early(struct output_file *file) {
    if (file->is_atomic && !file->atomic.replaces)
        file->is_shown = atomic_file_commit(&file->atomic, &(struct fault){0});
}

static void remove_unfinished(struct output_file *file) {
    if (file->is_shown)
        os_remove(file->atomic.target);
    else if (file->is_atomic)
        atomic_file_discard(&file->atomic);
}

bool output_file_commit(struct output_file *file) {
    struct fault fault;
    bool is_whole = !ferror(file->stream);
    if (fclose(file->stream) != 0 || !is_whole) {
        complain_of_errno(file);
        remove_unfinished(file);
        return false;
    }
    if (!file->is_atomic || file->is_shown || atomic_file_commit(&file->atomic, &fault))
        return true;
    complain("%s", fault.message);
    return false;
}

void output_file_discard(struct output_file *file) {
    fclose(file->stream);
    remove_unfinished(file);
}
