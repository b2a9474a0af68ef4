#include "platform/encodings.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>

size_t os_to_utf8(char *out, size_t room, enum os_encoding encoding, const void *bytes,
                  size_t size) {
    static const char *const names[] = {"UTF-16LE", "UTF-16BE", "WINDOWS-1252"};
    iconv_t converter = iconv_open("UTF-8", names[encoding]);
    if ((intptr_t)converter == -1) return SIZE_MAX;
    char *from = (char *)bytes, *to = out;
    bool whole = iconv(converter, &from, &size, &to, &room) != SIZE_MAX;
    iconv_close(converter);
    return whole ? (size_t)(to - out) : SIZE_MAX;
}
