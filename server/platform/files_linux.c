#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "platform/descriptors_linux.h"

_Static_assert(OS_PATH_SIZE >= PATH_MAX, "realpath() may write PATH_MAX bytes");

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + time.tv_nsec);
}

static enum os_file_kind kind_of(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG: return OS_FILE_REGULAR;
    case S_IFDIR: return OS_FILE_FOLDER;
    case S_IFLNK: return OS_FILE_LINK;
    case S_IFIFO: return OS_FILE_PIPE;
    case S_IFSOCK: return OS_FILE_SOCKET;
    default: return OS_FILE_DEVICE;
    }
}

static bool find_status(int from, const char *path, int flags, struct os_file_status *status) {
    struct stat found;
    if (fstatat(from, path, &found, flags) != 0) return false;
    *status = (struct os_file_status){.kind = kind_of(found.st_mode),
                                      .size = found.st_size,
                                      .device = (int64_t)found.st_dev,
                                      .inode = (int64_t)found.st_ino,
                                      .modified = nanoseconds(found.st_mtim),
                                      .changed = nanoseconds(found.st_ctim),
                                      .permissions = found.st_mode & ACCESSPERMS,
                                      .is_this_users = found.st_uid == geteuid(),
                                      .is_administrators = found.st_uid == 0,
                                      .is_readable_by_others = found.st_mode & (S_IRGRP | S_IROTH)};
    return true;
}

bool os_path_status(const char *path, struct os_file_status *status) {
    return find_status(AT_FDCWD, path, 0, status);
}

bool os_link_status(const char *path, struct os_file_status *status) {
    return find_status(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, status);
}

bool os_file_status(int file, struct os_file_status *status) {
    return find_status(file, "", AT_EMPTY_PATH, status);
}

void os_file_await_new_time(const struct os_file_status *status) {
    struct timespec now, tick;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    clock_getres(CLOCK_REALTIME_COARSE, &tick);
    if (nanoseconds(now) == status->changed) nanosleep(&tick, NULL);
}

bool os_path_is_absolute(const char *path) {
    return *path == '/';
}

bool os_path_is_network(const char *path) {
    (void)path;
    return false;
}

const char *os_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void os_path_use_slashes(char *path) {
    (void)path;
}

bool os_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool os_path_is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

bool os_path_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

bool os_path_is_executable(const char *path) {
    return access(path, X_OK) == 0;
}

bool os_path_resolve(const char *path, char resolved[OS_PATH_SIZE]) {
    return realpath(path, resolved) != NULL;
}

enum { LINK_SIZE = 32 };

static const char *link_to(int file, char link[LINK_SIZE]) {
    snprintf(link, LINK_SIZE, "/proc/self/fd/%d", file);
    return link;
}

bool os_file_path(int file, char path[OS_PATH_SIZE]) {
    ssize_t length = readlink(link_to(file, (char[LINK_SIZE]){0}), path, OS_PATH_SIZE - 1);
    if (length >= 0) path[length] = 0;
    return length >= 0;
}

bool os_working_folder(char path[OS_PATH_SIZE]) {
    return getcwd(path, OS_PATH_SIZE) != NULL;
}

static mode_t mode_for(unsigned flags) {
    return flags & OS_PRIVATE ? S_IRUSR | S_IWUSR : DEFFILEMODE;
}

int os_open(const char *path, unsigned flags) {
    bool writes = flags & (OS_WRITE | OS_APPEND);
    int how = !writes ? O_RDONLY : flags & OS_READ ? O_RDWR : O_WRONLY;
    if (flags & OS_APPEND) how |= O_APPEND;
    if (flags & OS_CREATE) how |= O_CREAT;
    if (flags & OS_NEW) how |= O_CREAT | O_EXCL;
    if (flags & OS_NO_LINKS) how |= O_NOFOLLOW;
    return above_standard(open(path, how | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, mode_for(flags)));
}

int os_open_unnamed(const char *folder, unsigned flags, int *keeper) {
    int file = above_standard(open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode_for(flags)));
    bool can_be_named = file >= 0 && os_path_exists(link_to(file, (char[LINK_SIZE]){0}));
    *keeper = can_be_named ? fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    if (*keeper < 0) os_close(&file);
    return file;
}

bool os_file_name(int keeper, const char *path) {
    return !linkat(AT_FDCWD, link_to(keeper, (char[LINK_SIZE]){0}), AT_FDCWD, path,
                   AT_SYMLINK_FOLLOW);
}

FILE *os_fopen(const char *path, const char *mode) {
    return fopen(path, (const char[]){*mode, 'e', '\0'});
}

bool os_file_close(int file) {
    return close(file) == 0;
}

void os_close(int *descriptor) {
    int saved = errno;
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
    errno = saved;
}

ptrdiff_t os_read(int file, void *bytes, size_t size) {
    return read(file, bytes, size);
}

size_t os_read_at(int file, int64_t offset, void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t count =
            TEMP_FAILURE_RETRY(pread(file, (char *)bytes + done, size - done, offset + done));
        if (count == 0) errno = 0;
        if (count <= 0) break;
        done += (size_t)count;
    }
    return done;
}

size_t os_write_at(int file, int64_t offset, const void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = TEMP_FAILURE_RETRY(
            pwrite(file, (const char *)bytes + done, size - done, offset + done));
        if (count == 0) errno = EIO;
        if (count <= 0) break;
        done += (size_t)count;
    }
    return done;
}

bool os_file_sync(int file) {
    return fsync(file) == 0;
}

bool os_file_truncate(int file, int64_t size) {
    return ftruncate(file, size) == 0;
}

bool os_file_set_permissions(int file, unsigned permissions) {
    return fchmod(file, permissions) == 0;
}

const void *os_file_map(int file, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void os_file_unmap(const void *bytes, size_t size) {
    munmap((void *)bytes, size);
}

bool os_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool os_remove(const char *path) {
    return unlink(path) == 0;
}

bool os_folder_create(const char *path) {
    return mkdir(path, S_IRWXU) == 0;
}

bool os_folder_create_unique(char *pattern) {
    return mkdtemp(pattern) != NULL;
}

bool os_folder_remove(const char *path) {
    return rmdir(path) == 0;
}

bool os_folder_remove_with_files(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    return os_folder_remove(path);
}

const char *os_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder == '/' ? folder : "/tmp";
}

const char *os_home_folder(void) {
    const char *folder = getenv("HOME");
    return folder && *folder ? folder : NULL;
}

bool os_configuration_folder(char path[OS_PATH_SIZE]) {
    const char *folder = getenv("XDG_CONFIG_HOME");
    if (folder && *folder) return snprintf(path, OS_PATH_SIZE, "%s", folder) > 0;
    return os_home_folder() && snprintf(path, OS_PATH_SIZE, "%s/.config", os_home_folder()) > 0;
}
