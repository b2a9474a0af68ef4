/* Turns text in the encodings that editors save into UTF-8, with the system's own converter. */
#pragma once

#include <stddef.h>

enum os_encoding { OS_UTF_16LE, OS_UTF_16BE, OS_WINDOWS_1252 };

/* Returns the size of the UTF-8, or SIZE_MAX if the bytes are not in that encoding or do not fit.
 */
size_t os_to_utf8(char *out, size_t room, enum os_encoding encoding, const void *bytes,
                  size_t size);
