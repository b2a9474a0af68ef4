/* The lexical shape of JSON with comments, for reading it and for editing it in place. */
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* What follows the white space or the comment at `text`; `text` itself if there is none. */
static inline const char *json_after_blank(const char *text) {
    const char *end;
    if (text[0] == '/' && text[1] == '/') return text + strcspn(text, "\n");
    if (text[0] == '/' && text[1] == '*' && (end = strstr(text + 2, "*/"))) return end + 2;
    if (strncmp(text, "\xc2\xa0", 2) == 0) return text + 2; /* a no-break space, from a web page */
    return text + (isspace((unsigned char)*text) != 0);
}

/* What follows the string at `text`, or its one character if it starts no string. */
static inline const char *json_after_token(const char *text) {
    if (*text++ != '"') return text;
    while (*text && *text != '"' && *text != '\n') text += text[0] == '\\' && text[1] ? 2 : 1;
    return text + (*text == '"');
}
