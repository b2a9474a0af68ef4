/* Files, folders and paths. An open file is an int, and -1 is none. Paths are UTF-8.
 *
 * A function that fails returns false or -1, and leaves the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { OS_PATH_SIZE = 4096 }; /* the longest path, with its NUL */

enum os_file_kind {
    OS_FILE_REGULAR,
    OS_FILE_FOLDER,
    OS_FILE_LINK,
    OS_FILE_PIPE,
    OS_FILE_SOCKET,
    OS_FILE_DEVICE,
};

struct os_file_status {
    enum os_file_kind kind;
    int64_t size;
    int64_t device, inode;     /* the same for every name of one file */
    int64_t modified, changed; /* nanoseconds: of the contents, and of anything about the file */
    unsigned permissions;      /* only for os_file_set_permissions() */
    bool is_this_users, is_administrators, is_readable_by_others;
};

bool os_path_status(const char *path, struct os_file_status *status);
bool os_link_status(const char *path, struct os_file_status *status); /* does not follow a link */
bool os_file_status(int file, struct os_file_status *status);

/* File times come from a coarse clock. Sleeps, for a few milliseconds at most, until any further
 * change to the file would give it another `changed`. */
void os_file_await_new_time(const struct os_file_status *status);

bool os_path_is_absolute(const char *path);

/* Whether merely looking at the path may reach another machine or a device, as on Windows. */
bool os_path_is_network(const char *path);

/* The last part of the path: what comes before it is the folder, with its separator. */
const char *os_path_name(const char *path);

/* Where a backslash separates folders too, makes each a slash. The paths that the functions here
 * give have only slashes. */
void os_path_use_slashes(char *path);

bool os_path_exists(const char *path);
bool os_path_is_readable(const char *path);
bool os_path_is_writable(const char *path);
bool os_path_is_executable(const char *path);

/* These give an absolute path with no link in it. */
bool os_path_resolve(const char *path, char resolved[OS_PATH_SIZE]);
bool os_file_path(int file, char path[OS_PATH_SIZE]);
bool os_working_folder(char path[OS_PATH_SIZE]);

enum os_open_flags {
    OS_READ = 1,
    OS_WRITE = 2,
    OS_APPEND = 4,
    OS_CREATE = 8,    /* makes the file if it is missing */
    OS_NEW = 16,      /* makes the file, and fails with EEXIST if there is one */
    OS_PRIVATE = 32,  /* a file that is made is for this user alone */
    OS_NO_LINKS = 64, /* fails if the path's last part is a link */
};

/* Never waits for the other end of a pipe. Child processes do not inherit the file. */
int os_open(const char *path, unsigned flags);

/* Makes a file in `folder` that has no name, and so goes with the process however that ends. Not
 * every file system can. `keeper` is a second descriptor, for os_file_name() once the first is
 * closed. Of the flags only OS_PRIVATE counts. */
int os_open_unnamed(const char *folder, unsigned flags, int *keeper);
bool os_file_name(int keeper, const char *path);

/* A binary stream that child processes do not inherit, or NULL. `mode` is "r", "w" or "a". */
FILE *os_fopen(const char *path, const char *mode);

/* False if the last writes were lost. Otherwise errno is kept. */
bool os_file_close(int file);

/* Closes a file, socket or other descriptor unless it is -1, and makes it -1. Keeps errno. */
void os_close(int *descriptor);

/* One read, which also suits a pipe or a terminal. 0 at the end; a caught signal gives EINTR. */
ptrdiff_t os_read(int file, void *bytes, size_t size);

/* Both return how many bytes were moved. If that is less than `size`, errno says why, and is 0 at
 * the end of the file. Several threads may share the file. */
size_t os_read_at(int file, int64_t offset, void *bytes, size_t size);
size_t os_write_at(int file, int64_t offset, const void *bytes, size_t size);

bool os_file_sync(int file);
bool os_file_truncate(int file, int64_t size);
bool os_file_set_permissions(int file, unsigned permissions);

/* Shows the first `size` bytes as read-only memory, which outlives the open file. Or NULL. */
const void *os_file_map(int file, size_t size);
void os_file_unmap(const void *bytes, size_t size);

bool os_rename(const char *from, const char *to); /* replaces `to` in one step */
bool os_remove(const char *path);

/* Both make a folder for this user alone. The second replaces the XXXXXX that ends `pattern`. */
bool os_folder_create(const char *path);
bool os_folder_create_unique(char *pattern);

bool os_folder_remove(const char *path); /* only an empty one */
bool os_folder_remove_with_files(const char *path);

/* Where temporary files go: an absolute path. */
const char *os_temporary_folder(void);

/* NULL, or false, if the environment names none. */
const char *os_home_folder(void);
bool os_configuration_folder(char path[OS_PATH_SIZE]);
