/* The string functions that ISO C lacks. Each does what its namesake in POSIX or BSD does. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

int os_strcasecmp(const char *a, const char *b);
const char *os_strcasestr(const char *text, const char *part);
const void *os_memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *os_strsep(char **rest, const char *separators);
int os_vasprintf(char **text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
