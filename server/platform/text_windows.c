#include "platform/text.h"

#include <stdio.h>
#include <string.h>

int os_strcasecmp(const char *a, const char *b) {
    return _stricmp(a, b);
}

const char *os_strcasestr(const char *text, const char *part) {
    size_t length = strlen(part);
    for (; _strnicmp(text, part, length) != 0; text++)
        if (!*text) return NULL;
    return text;
}

const void *os_memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    if (!part_size) return bytes;
    for (const char *at = bytes, *end = at + size; (size_t)(end - at) >= part_size; at++) {
        at = memchr(at, *(const char *)part, (size_t)(end - at) - part_size + 1);
        if (!at || memcmp(at, part, part_size) == 0) return at;
    }
    return NULL;
}

char *os_strsep(char **rest, const char *separators) {
    char *word = *rest;
    if (!word) return NULL;
    char *end = word + strcspn(word, separators);
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return word;
}

int os_vasprintf(char **text, const char *format, va_list arguments) {
    return __mingw_vasprintf(text, format, arguments);
}
