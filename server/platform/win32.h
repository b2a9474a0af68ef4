/* What the Windows files of this folder share: wide text, errors, handles and the user's identity.
 *
 * On Windows a descriptor is a kernel handle, which always fits an int and is a multiple of four.
 * The other numbers are 0 to 2 for the standard handles, and the channels of channel_windows.h.
 * Only the wide functions are called, since libpinna cannot choose the game's code page. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <winsock2.h>

#include <stdbool.h>
#include <windows.h>

#include "platform/files.h"

/* Sets errno from GetLastError(), and is false. */
bool win32_fail(void);
int win32_errno(DWORD error);

/* `room` counts characters, with the NUL. False, with errno, if the text is bad or does not fit. */
bool win32_widen(const char *text, wchar_t *wide, size_t room);
bool win32_narrow(const wchar_t *wide, char *text, size_t room);

/* An absolute path for the system's calls, whatever its length. */
bool win32_widen_path(const char *path, wchar_t wide[OS_PATH_SIZE]);

/* A path as Pinna writes it: with forward slashes, and without the \\?\ of long paths. */
bool win32_narrow_path(const wchar_t *wide, char *path, size_t room);

HANDLE win32_handle(int descriptor);

/* -1, with errno, for a handle that could not be made. */
int win32_descriptor(HANDLE handle);

/* For an object that this user owns, and that nobody else may open. Or NULL. */
SECURITY_ATTRIBUTES *win32_private(void);
bool win32_is_this_user(PSID user);

enum { WIN32_PIPE_NAME_SIZE = 257 };

/* The named pipe behind a local address. */
bool win32_pipe_name(const char *path, wchar_t name[WIN32_PIPE_NAME_SIZE]);

/* Whether the other end is closed, even if some of its bytes lie unread. */
bool win32_pipe_is_closed(HANDLE pipe);

/* A manual-reset timer that is as exact as the system allows. A time in the past is due at once. */
HANDLE win32_timer_create(void);
void win32_timer_set(HANDLE timer, double seconds);

/* Starts a program with no console window, and with these handles alone as its C descriptors 0, 1,
 * 2 and so on. NULL stands for the null device. `flags` are CreateProcess()'s. It is
 * born in `job`, unless that is NULL. */
bool win32_spawn(const char *const *arguments, const HANDLE *handles, int count, DWORD flags,
                 HANDLE job, PROCESS_INFORMATION *process);
