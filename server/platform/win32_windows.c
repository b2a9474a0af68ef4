#include "platform/win32.h"

#include <errno.h>
#include <sddl.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

#include "platform/minmax.h"

int win32_errno(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NOT_READY: return ENOENT;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case WSAEACCES: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case WSAEADDRINUSE: return EBUSY; /* the C library has no words for EADDRINUSE */
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES:
    case WSAEMFILE: return EMFILE;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_INVALID_PARAMETER: return EINVAL;
    case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_PIPE_BUSY: return EAGAIN;
    case ERROR_CONNECTION_REFUSED:
    case WSAECONNREFUSED: return ECONNREFUSED;
    case ERROR_NETWORK_UNREACHABLE:
    case ERROR_HOST_UNREACHABLE:
    case WSAEADDRNOTAVAIL: return ENXIO;
    default: return EIO;
    }
}

bool win32_fail(void) {
    errno = win32_errno(GetLastError());
    return false;
}

bool win32_widen(const char *text, wchar_t *wide, size_t room) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, (int)room) ||
           win32_fail();
}

bool win32_narrow(const wchar_t *wide, char *text, size_t room) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)room, NULL, NULL) || win32_fail();
}

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return _wcsnicmp(text, start, wcslen(start)) == 0;
}

bool win32_widen_path(const char *path, wchar_t wide[OS_PATH_SIZE]) {
    enum { LONGEST_PLAIN = MAX_PATH - 13, PREFIX_ROOM = 8 };
    wchar_t given[OS_PATH_SIZE];
    if (!win32_widen(path, given, OS_PATH_SIZE)) return false;
    DWORD length = GetFullPathNameW(given, OS_PATH_SIZE - PREFIX_ROOM, wide, NULL);
    if (!length) return win32_fail();
    if (length >= OS_PATH_SIZE - PREFIX_ROOM) return errno = ENAMETOOLONG, false;
    if (length <= LONGEST_PLAIN || starts_with(wide, L"\\\\?\\")) return true;
    bool is_share = starts_with(wide, L"\\\\");
    wcscpy(given, wide + is_share);
    wcscat(wcscpy(wide, is_share ? L"\\\\?\\UNC" : L"\\\\?\\"), given);
    return true;
}

bool win32_narrow_path(const wchar_t *wide, char *path, size_t room) {
    bool is_share = starts_with(wide, L"\\\\?\\UNC\\");
    wide += is_share ? 6 : starts_with(wide, L"\\\\?\\") ? 4 : 0;
    if (!win32_narrow(wide, path, room)) return false;
    if (is_share) *path = '/';
    os_path_use_slashes(path);
    return true;
}

HANDLE win32_handle(int descriptor) {
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    if (descriptor < 0) return NULL;
    return descriptor < 3 ? GetStdHandle(standard[descriptor]) : LongToHandle(descriptor);
}

int win32_descriptor(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE) return HandleToLong(handle);
    win32_fail();
    return -1;
}

static struct {
    INIT_ONCE once;
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    SECURITY_ATTRIBUTES private;
} identity;

static BOOL CALLBACK find_identity(INIT_ONCE *once, void *parameter, void **context) {
    (void)once, (void)parameter, (void)context;
    HANDLE token;
    DWORD size;
    wchar_t *user, rules[512];
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return false;
    bool found = GetTokenInformation(token, TokenUser, &identity.user, sizeof identity.user, &size);
    CloseHandle(token);
    if (!found || !ConvertSidToStringSidW(identity.user.token.User.Sid, &user)) return false;
    swprintf(rules, ARRAYSIZE(rules), L"O:%lsD:P(A;OICI;FA;;;%ls)", user, user);
    LocalFree(user);
    identity.private.nLength = sizeof identity.private;
    return ConvertStringSecurityDescriptorToSecurityDescriptorW(
        rules, SDDL_REVISION_1, &identity.private.lpSecurityDescriptor, NULL);
}

SECURITY_ATTRIBUTES *win32_private(void) {
    if (InitOnceExecuteOnce(&identity.once, find_identity, NULL, NULL)) return &identity.private;
    errno = EACCES;
    return NULL;
}

bool win32_is_this_user(PSID user) {
    return user && win32_private() && EqualSid(user, identity.user.token.User.Sid);
}

/* A pipe's name cannot hold a backslash, and a path cannot hold a bar. */
bool win32_pipe_name(const char *path, wchar_t name[WIN32_PIPE_NAME_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    if (!win32_widen_path(path, wide)) return false;
    bool is_pipe = starts_with(wide, L"\\\\.\\pipe\\");
    for (wchar_t *at = wide; !is_pipe && (at = wcschr(at, L'\\'));) *at = L'|';
    wcscpy(name, is_pipe ? L"" : L"\\\\.\\pipe\\pinna-");
    if (wcslen(name) + wcslen(wide) >= WIN32_PIPE_NAME_SIZE) return errno = ENAMETOOLONG, false;
    wcscat(name, wide);
    return true;
}

bool win32_pipe_is_closed(HANDLE pipe) {
    enum { CONNECTED = 3 };
    IO_STATUS_BLOCK status;
    FILE_PIPE_LOCAL_INFORMATION about;
    return NtQueryInformationFile(pipe, &status, &about, sizeof about, FilePipeLocalInformation) ||
           about.NamedPipeState != CONNECTED;
}

HANDLE win32_timer_create(void) {
    enum { HIGH_RESOLUTION = 2 };
    return CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_MANUAL_RESET | HIGH_RESOLUTION,
                                  TIMER_ALL_ACCESS);
}

void win32_timer_set(HANDLE timer, double seconds) {
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)MAX(1, MIN(seconds, 1e9) * 1e7)};
    SetWaitableTimer(timer, &from_now, 0, NULL, NULL, false);
}
