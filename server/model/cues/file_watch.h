/* A file watch notices that one of a list of files has been saved, however that was done: in place,
 * by a rename, through a link or on a shared folder.
 *
 * The files are polled on a worker. A change is reported once it has stayed the same for one more
 * poll, so that a file is not read half written. */
#pragma once

#include "protocol/writer.h"

struct core;

/* Zero it to start. */
struct file_list {
    struct wire_writer paths; /* each with its NUL */
    size_t count;
    uint64_t stamp; /* a hash of the files' state when they were added */
};

/* Reads the file's status, so call it on a worker. The file need not exist. */
void file_list_add(struct file_list *list, const char *path);

struct file_watch;

/* Takes the list over. `changed` is called at most once. NULL when out of memory. */
struct file_watch *file_watch_start(struct core *core, struct file_list *list,
                                    void (*changed)(void *context), void *context);

/* Harmless for NULL. */
void file_watch_stop(struct file_watch *watch);
