#include "platform/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

int os_strcasecmp(const char *a, const char *b) {
    return strcasecmp(a, b);
}

char *os_strsep(char **rest, const char *separators) {
    return strsep(rest, separators);
}

int os_vasprintf(char **text, const char *format, va_list arguments) {
    return vasprintf(text, format, arguments);
}
