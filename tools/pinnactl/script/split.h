/* Cutting a line of a script into words.
 *
 * Quotes, straight or curly, open at a word's start or after =, so an apostrophe in a name needs no
 * care. A backslash is a Windows path's own, unless it comes before a space or the closing quote. A
 * word that starts with # or // begins a comment. */
#pragma once

#include "protocol/fault.h"

/* In place. Returns how many words, or -1. */
int split_words(char *line, char **words, int most, struct fault *fault);
