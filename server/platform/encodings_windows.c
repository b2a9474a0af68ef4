#include "platform/encodings.h"

#include <limits.h>
#include <stdlib.h>

#include "platform/minmax.h"
#include "platform/win32.h"

size_t os_to_utf8(char *out, size_t room, enum os_encoding encoding, const void *bytes,
                  size_t size) {
    if (!size) return 0;
    if (!room || size > INT_MAX || (encoding != OS_WINDOWS_1252 && size % 2)) return SIZE_MAX;
    wchar_t *wide = malloc(size * sizeof *wide);
    if (!wide) return SIZE_MAX;
    int count = (int)size / 2;
    const unsigned char *pairs = bytes;
    bool is_big = encoding == OS_UTF_16BE;
    if (encoding == OS_WINDOWS_1252)
        count = MultiByteToWideChar(1252, MB_ERR_INVALID_CHARS, bytes, (int)size, wide, (int)size);
    else
        for (int i = 0; i < count; i++)
            wide[i] = pairs[2 * i + is_big] | pairs[2 * i + !is_big] << 8;
    int made = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, out,
                                   (int)MIN(room, INT_MAX), NULL, NULL);
    free(wide);
    return made ? (size_t)made : SIZE_MAX;
}
