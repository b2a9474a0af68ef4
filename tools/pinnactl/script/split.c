#include "script/split.h"

#include <string.h>

static size_t match(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? strlen(start) : 0;
}

static size_t space_at(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : match(text, "\u00a0");
}

/* The quote that closes the one at `*text`, which is then passed; or NULL. */
static const char *open_quote(char **text) {
    static const char *const pairs[][2] = {
        {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        size_t length = match(*text, pairs[i][0]);
        *text += length;
        if (length) return pairs[i][1];
    }
    return NULL;
}

/* Returns what follows the word, or NULL if a quote is left open. */
static char *cut_word(char *word) {
    char *from = word, *to = word;
    const char *closing = open_quote(&from);
    while (*from && (closing || !space_at(from))) {
        if (closing && match(from, closing)) {
            from += strlen(closing);
            closing = NULL;
            continue;
        }
        if (*from == '\\' && (closing ? match(from + 1, closing) != 0 : from[1] == ' ')) from++;
        *to++ = *from++;
        if (!closing && to[-1] == '=') closing = open_quote(&from);
    }
    from += space_at(from);
    *to = '\0';
    return closing ? NULL : from;
}

int split_words(char *line, char **words, int most, struct fault *fault) {
    for (int count = 0;; count++) {
        while (space_at(line)) line += space_at(line);
        if (!*line || *line == '#' || match(line, "//")) return count;
        if (count == most)
            return fault_format(fault, FAULT_LIMIT, "a line has at most %d words", most), -1;
        words[count] = line;
        if (!(line = cut_word(line)))
            return fault_format(fault, FAULT_INVALID, "a quote is not closed"), -1;
    }
}
