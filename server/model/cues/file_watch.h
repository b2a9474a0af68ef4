/* Notices that one of some files has been saved, however it was: in place, by a rename, through a
 * link or on a shared folder. It looks at them on a worker, and speaks up once they have changed
 * and then stayed the same for one look, so that a file is not read half written. */
#pragma once

#include "protocol/writer.h"

struct core;

/* Zero it to start. */
struct file_list {
    struct wire_writer paths; /* each with its NUL */
    size_t count;
    uint64_t stamp; /* of how they were when they were added */
};

/* It looks at the file, so it belongs on a worker. The file need not exist. */
void file_list_add(struct file_list *list, const char *path);

struct file_watch;

/* Takes the list over. `changed` is called at most once. NULL when out of memory. */
struct file_watch *file_watch_start(struct core *core, struct file_list *list,
                                    void (*changed)(void *context), void *context);

/* Harmless for NULL. */
void file_watch_stop(struct file_watch *watch);
