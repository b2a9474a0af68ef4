#include "platform/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

int os_strcasecmp(const char *a, const char *b) {
    return strcasecmp(a, b);
}

const char *os_strcasestr(const char *text, const char *part) {
    return strcasestr(text, part);
}

const void *os_memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    return memmem(bytes, size, part, part_size);
}

char *os_strsep(char **rest, const char *separators) {
    return strsep(rest, separators);
}

int os_vasprintf(char **text, const char *format, va_list arguments) {
    return vasprintf(text, format, arguments);
}
