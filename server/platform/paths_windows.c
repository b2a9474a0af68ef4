/* The calls of files.h that are about a path's text, and about the well-known folders. */
#include "platform/files.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "platform/process.h"
#include "platform/win32.h"

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

bool os_path_is_absolute(const char *path) {
    bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    return is_separator(path[has_drive ? 2 : 0]);
}

bool os_path_is_network(const char *path) {
    return is_separator(path[0]) && (is_separator(path[1]) || path[1] == '?');
}

const char *os_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) name--;
    return name;
}

void os_path_use_slashes(char *path) {
    while ((path = strchr(path, '\\'))) *path = '/';
}

bool os_working_folder(char path[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    DWORD length = GetCurrentDirectoryW(OS_PATH_SIZE, wide);
    if (length >= OS_PATH_SIZE) return errno = ENAMETOOLONG, false;
    return length ? win32_narrow_path(wide, path, OS_PATH_SIZE) : win32_fail();
}

static const char *absolute_in(const char *variable) {
    const char *folder = os_environment(variable);
    return folder && os_path_is_absolute(folder) ? folder : NULL;
}

const char *os_temporary_folder(void) {
    const char *folder = absolute_in("TMP");
    if (!folder) folder = absolute_in("TEMP");
    return folder ? folder : "C:/Windows/Temp";
}

const char *os_home_folder(void) {
    return absolute_in("USERPROFILE");
}

bool os_configuration_folder(char path[OS_PATH_SIZE]) {
    const char *folder = absolute_in("APPDATA");
    if (!folder) return false;
    snprintf(path, OS_PATH_SIZE, "%s", folder);
    os_path_use_slashes(path);
    return true;
}
