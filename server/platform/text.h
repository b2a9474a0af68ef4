/* The string functions that ISO C lacks. Each does what its namesake in POSIX or BSD does. */
#pragma once

#include <stdarg.h>

int os_strcasecmp(const char *a, const char *b);
char *os_strsep(char **rest, const char *separators);
int os_vasprintf(char **text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
