/* Reads and writes JSON, as the same values that MessagePack gives, so that the codec checks a file
 * like any message.
 *
 * JSON is read as people save it: UTF-8 or UTF-16, with or without a BOM, or else Windows-1252;
 * with comments and trailing commas. A backslash is a Windows path's own, unless it starts \\, \",
 * \/ or \uXXXX. A duplicate key is an error. A fault's message starts with "line N". */
#pragma once

#include <stdio.h>

#include "protocol/writer.h"

enum { WIRE_JSON_LARGEST = 256 << 20 };

/* The value lives wholly in the arena. */
const struct wire_value *wire_json_parse(struct wire_arena *arena, const void *text, size_t size,
                                         struct fault *fault);

/* For another program's format, which may carry data of any kind beside what Pinna reads. The last
 * of two equal keys counts, every number is a float, and what nests too deep is nil. */
const struct wire_value *wire_json_parse_exported(struct wire_arena *arena, const void *text,
                                                  size_t size, struct fault *fault);

/* A fault's message starts with the path. */
const struct wire_value *wire_json_read_file(struct wire_arena *arena, const char *path,
                                             struct fault *fault);

/* Strict JSON in ASCII, and a newline. A bin becomes base64, and a number that is not finite null.
 * False when it could not be written. */
bool wire_json_write(FILE *stream, const struct wire_value *value, bool indented);

/* The same, appended on one line with no newline. */
bool wire_json_put(struct wire_writer *out, const struct wire_value *value);

/* Edits the text of an object: sets `key` in its member `parent`, which is made if need be. The
 * comments, layout and line ends stay; text in another encoding becomes UTF-8. */
bool wire_json_set_member(struct wire_writer *text, const char *parent, const char *key,
                          const struct wire_value *value, struct fault *fault);
