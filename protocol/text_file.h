/* Reads text files in whatever encoding and line ends an editor saved them with. */
#pragma once

#include "protocol/writer.h"

/* Appends a whole file's bytes. Anything but a regular file of at most `most` bytes is a fault,
 * which names the path. */
bool text_file_read(struct wire_writer *out, const char *path, size_t most, struct fault *fault);

/* The same for `length` bytes from `offset`, or with a length of 0 the rest. */
bool text_file_read_range(struct wire_writer *out, const char *path, int64_t offset, int64_t length,
                          size_t most, struct fault *fault);

/* Checks that such a range lies in a file of `size` bytes, and gives its true length. */
bool file_range_check(const char *path, int64_t size, int64_t offset, int64_t *length,
                      struct fault *fault);

/* Appends the text as UTF-8 with no BOM and "\n" for each line end, and a NUL that is not counted.
 * It may come as UTF-8 or UTF-16, with or without a BOM, or else as Windows-1252. */
bool text_normalise(struct wire_writer *out, const void *bytes, size_t size, struct fault *fault);
