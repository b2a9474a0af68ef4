#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#include "platform/channel_windows.h"
#include "platform/minmax.h"
#include "platform/win32.h"

#include <aclapi.h>
#include <ntsecapi.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LARGEST_TRANSFER = 1 << 30,
    IS_PRIVATE = 1, /* the only permission that is kept: the file inherits none from its folder */
};

static int64_t nanoseconds(int64_t ticks_since_1601) {
    return (int64_t)(((uint64_t)ticks_since_1601 - 116444736000000000) * 100);
}

static int open_handle(const char *path, DWORD access, SECURITY_ATTRIBUTES *security,
                       DWORD creation, DWORD flags) {
    wchar_t wide[OS_PATH_SIZE];
    if (!win32_widen_path(path, wide)) return -1;
    /* Whoever serves a pipe at that path may not act as this user. */
    flags |= FILE_FLAG_BACKUP_SEMANTICS | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS;
    return win32_descriptor(CreateFileW(wide, access, SHARE_ALL, security, creation, flags, NULL));
}

static int open_existing(const char *path, DWORD access, DWORD flags) {
    return open_handle(path, access, NULL, OPEN_EXISTING, flags);
}

static void find_owner(HANDLE file, struct os_file_status *status) {
    PSID owner;
    PSECURITY_DESCRIPTOR security;
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    if (GetSecurityInfo(file, SE_FILE_OBJECT,
                        OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL, NULL,
                        NULL, &security))
        return;
    GetSecurityDescriptorControl(security, &control, &(DWORD){0});
    status->permissions = control & SE_DACL_PROTECTED ? IS_PRIVATE : 0;
    status->is_this_users = win32_is_this_user(owner);
    status->is_administrators = owner && (IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
                                          IsWellKnownSid(owner, WinLocalSystemSid));
    LocalFree(security);
}

static enum os_file_kind kind_of(HANDLE file, DWORD attributes) {
    FILE_ATTRIBUTE_TAG_INFO tag;
    /* Not every reparse point is a link: a file in cloud storage is one too. */
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
        IsReparseTagNameSurrogate(tag.ReparseTag))
        return OS_FILE_LINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FILE_FOLDER : OS_FILE_REGULAR;
}

bool os_file_status(int file, struct os_file_status *status) {
    HANDLE handle = win32_handle(file);
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR) {
        *status =
            (struct os_file_status){.kind = type == FILE_TYPE_PIPE ? OS_FILE_PIPE : OS_FILE_DEVICE};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION found;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(handle, &found) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
        return win32_fail();
    *status = (struct os_file_status){
        .kind = kind_of(handle, found.dwFileAttributes),
        .size = (int64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
        .device = found.dwVolumeSerialNumber,
        .inode = (int64_t)((uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow),
        .modified = nanoseconds(times.LastWriteTime.QuadPart),
        .changed = nanoseconds(times.ChangeTime.QuadPart)};
    find_owner(handle, status);
    return true;
}

static bool find_status(const char *path, DWORD flags, struct os_file_status *status) {
    int file = open_existing(path, FILE_READ_ATTRIBUTES | READ_CONTROL, flags);
    bool found = file >= 0 && os_file_status(file, status);
    os_close(&file);
    return found;
}

bool os_path_status(const char *path, struct os_file_status *status) {
    return find_status(path, 0, status);
}

bool os_link_status(const char *path, struct os_file_status *status) {
    return find_status(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

void os_file_await_new_time(const struct os_file_status *status) {
    enum { TICK_MILLISECONDS = 16 };
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int64_t age =
        nanoseconds((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - status->changed;
    if (age >= 0 && age < TICK_MILLISECONDS * 1000000) Sleep(TICK_MILLISECONDS);
}

static bool can_open(const char *path, DWORD access) {
    int file = open_existing(path, access, 0);
    bool opened = file >= 0;
    os_close(&file);
    return opened;
}

bool os_path_exists(const char *path) {
    return can_open(path, FILE_READ_ATTRIBUTES);
}

bool os_path_is_readable(const char *path) {
    return can_open(path, FILE_READ_DATA);
}

bool os_path_is_writable(const char *path) {
    return can_open(path, FILE_WRITE_DATA);
}

bool os_path_is_executable(const char *path) {
    return can_open(path, FILE_EXECUTE);
}

bool os_file_path(int file, char path[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(win32_handle(file), wide, OS_PATH_SIZE, 0);
    if (length >= OS_PATH_SIZE) return errno = ENAMETOOLONG, false;
    return length ? win32_narrow_path(wide, path, OS_PATH_SIZE) : win32_fail();
}

bool os_path_resolve(const char *path, char resolved[OS_PATH_SIZE]) {
    int file = open_existing(path, FILE_READ_ATTRIBUTES, 0);
    bool found = file >= 0 && os_file_path(file, resolved);
    os_close(&file);
    return found;
}

int os_open(const char *path, unsigned flags) {
    DWORD access = flags & OS_APPEND  ? FILE_GENERIC_WRITE & ~FILE_WRITE_DATA
                   : flags & OS_WRITE ? FILE_GENERIC_WRITE
                                      : FILE_GENERIC_READ;
    access |= flags & OS_READ ? FILE_GENERIC_READ : FILE_READ_ATTRIBUTES;
    SECURITY_ATTRIBUTES *security = flags & OS_PRIVATE ? win32_private() : NULL;
    if (flags & OS_PRIVATE && !security) return -1;
    if (security && flags & OS_NEW) access |= WRITE_DAC;
    DWORD creation = flags & OS_NEW ? CREATE_NEW : flags & OS_CREATE ? OPEN_ALWAYS : OPEN_EXISTING;
    int file = open_handle(path, access, security, creation,
                           flags & OS_NO_LINKS ? FILE_FLAG_OPEN_REPARSE_POINT : 0);
    struct os_file_status status = {0};
    if (file >= 0 && flags & OS_NO_LINKS && os_file_status(file, &status) &&
        status.kind == OS_FILE_LINK) {
        os_close(&file);
        errno = EACCES;
    }
    return file;
}

/* Every file here has a name. */
int os_open_unnamed(const char *folder, unsigned flags, int *keeper) {
    (void)folder, (void)flags;
    errno = ENOSYS;
    return *keeper = -1;
}

bool os_file_name(int keeper, const char *path) {
    (void)keeper, (void)path;
    return errno = EBADF, false;
}

FILE *os_fopen(const char *path, const char *mode) {
    wchar_t wide[OS_PATH_SIZE];
    return win32_widen_path(path, wide) ? _wfopen(wide, (const wchar_t[]){*mode, 'b', 'N', 0})
                                        : NULL;
}

bool os_file_close(int file) {
    return CloseHandle(win32_handle(file)) || win32_fail();
}

void os_close(int *descriptor) {
    int saved = errno;
    if (is_channel(*descriptor))
        channel_close(*descriptor);
    else if (*descriptor >= 0)
        CloseHandle(win32_handle(*descriptor));
    *descriptor = -1;
    errno = saved;
}

ptrdiff_t os_read(int file, void *bytes, size_t size) {
    DWORD count;
    if (ReadFile(win32_handle(file), bytes, (DWORD)MIN(size, LARGEST_TRANSFER), &count, NULL))
        return count;
    if (GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF) return 0;
    win32_fail();
    return -1;
}

static size_t transfer(int file, int64_t offset, char *bytes, size_t size, bool writes) {
    size_t done = 0;
    while (done < size) {
        uint64_t at = (uint64_t)offset + done;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        DWORD wanted = (DWORD)MIN(size - done, LARGEST_TRANSFER), count = 0;
        bool moved = writes ? WriteFile(win32_handle(file), bytes + done, wanted, &count, &place)
                            : ReadFile(win32_handle(file), bytes + done, wanted, &count, &place);
        if (!moved && GetLastError() != ERROR_HANDLE_EOF) return win32_fail(), done;
        if (!count) return errno = writes ? EIO : 0, done;
        done += count;
    }
    return done;
}

size_t os_read_at(int file, int64_t offset, void *bytes, size_t size) {
    return transfer(file, offset, bytes, size, false);
}

size_t os_write_at(int file, int64_t offset, const void *bytes, size_t size) {
    return transfer(file, offset, (char *)bytes, size, true);
}

bool os_file_sync(int file) {
    return FlushFileBuffers(win32_handle(file)) || win32_fail();
}

/* Through a handle of its own, since one that only appends may not. */
bool os_file_truncate(int file, int64_t size) {
    int writer = win32_descriptor(ReOpenFile(win32_handle(file), FILE_GENERIC_WRITE, SHARE_ALL, 0));
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = size};
    bool done = writer >= 0 && (SetFileInformationByHandle(win32_handle(writer), FileEndOfFileInfo,
                                                           &end, sizeof end) ||
                                win32_fail());
    os_close(&writer);
    return done;
}

bool os_file_set_permissions(int file, unsigned permissions) {
    ACL *rules;
    SECURITY_ATTRIBUTES *private = win32_private();
    if (!private) return false;
    GetSecurityDescriptorDacl(private->lpSecurityDescriptor, &(BOOL){0}, &rules, &(BOOL){0});
    DWORD inheritance = permissions & IS_PRIVATE ? PROTECTED_DACL_SECURITY_INFORMATION
                                                 : UNPROTECTED_DACL_SECURITY_INFORMATION;
    DWORD error = SetSecurityInfo(win32_handle(file), SE_FILE_OBJECT,
                                  DACL_SECURITY_INFORMATION | inheritance, NULL, NULL, rules, NULL);
    if (error) errno = win32_errno(error);
    return !error;
}

const void *os_file_map(int file, size_t size) {
    HANDLE mapping = CreateFileMappingW(win32_handle(file), NULL, PAGE_READONLY, 0, 0, NULL);
    const void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (!bytes) win32_fail();
    if (mapping) CloseHandle(mapping);
    return bytes;
}

void os_file_unmap(const void *bytes, size_t size) {
    (void)size;
    UnmapViewOfFile(bytes);
}

/* Replaces even a file that is open, as one that is streaming is. Only NTFS can. */
static bool rename_over_open_file(const char *from, const wchar_t *to) {
    enum { RENAME_WITH_FLAGS = 22, REPLACE = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD name_bytes;
        wchar_t name[OS_PATH_SIZE];
    } change = {.flags = REPLACE | POSIX_SEMANTICS, .name_bytes = (DWORD)wcslen(to) * sizeof *to};
    wcscpy(change.name, to);
    int file = open_existing(from, DELETE, 0);
    bool done = file >= 0 && SetFileInformationByHandle(
                                 win32_handle(file), (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS,
                                 &change, sizeof change);
    os_close(&file);
    return done;
}

bool os_rename(const char *from, const char *to) {
    wchar_t old[OS_PATH_SIZE], new[OS_PATH_SIZE];
    if (!win32_widen_path(from, old) || !win32_widen_path(to, new)) return false;
    return MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING) || win32_fail() ||
           rename_over_open_file(from, new);
}

bool os_remove(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    return win32_widen_path(path, wide) && (DeleteFileW(wide) || win32_fail());
}

bool os_folder_create(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    return win32_widen_path(path, wide) && win32_private() &&
           (CreateDirectoryW(wide, win32_private()) || win32_fail());
}

bool os_folder_create_unique(char *pattern) {
    enum { TRIES = 100, LETTERS = 6 };
    char *letters = pattern + strlen(pattern) - LETTERS;
    for (int tries = 0; tries < TRIES; tries++) {
        if (!RtlGenRandom(letters, LETTERS)) return win32_fail();
        for (int i = 0; i < LETTERS; i++) letters[i] = (char)('a' + (unsigned char)letters[i] % 26);
        if (os_folder_create(pattern)) return true;
        if (errno != EEXIST) break;
    }
    return false;
}

bool os_folder_remove(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    return win32_widen_path(path, wide) && (RemoveDirectoryW(wide) || win32_fail());
}

bool os_folder_remove_with_files(const char *path) {
    char file[2 * OS_PATH_SIZE];
    wchar_t pattern[OS_PATH_SIZE];
    size_t length = (size_t)snprintf(file, OS_PATH_SIZE, "%s/*", path) - 1;
    if (length >= OS_PATH_SIZE - 1) return errno = ENAMETOOLONG, false;
    if (!win32_widen_path(file, pattern)) return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) return win32_fail();
    do
        if (win32_narrow(entry.cFileName, file + length, OS_PATH_SIZE)) os_remove(file);
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return os_folder_remove(path);
}
