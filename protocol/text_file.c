#include "protocol/text_file.h"

#include <errno.h>
#include <inttypes.h>

#include "platform/encodings.h"
#include "platform/files.h"
#include "protocol/escape.h"

bool file_range_check(const char *path, int64_t size, int64_t offset, int64_t *length,
                      struct fault *fault) {
    if (offset < 0 || (offset > 0 && offset >= size))
        return fail(fault, FAULT_INVALID,
                    "%s: byte_offset %" PRId64 " is outside the file, which has %" PRId64 " bytes",
                    path, offset, size);
    if (*length == 0) *length = size - offset;
    return (*length >= 0 && *length <= size - offset) ||
           fail(fault, FAULT_INVALID,
                "%s: the range of byte_length %" PRId64 " from byte_offset %" PRId64
                " ends outside the file, which has %" PRId64 " bytes",
                path, *length, offset, size);
}

static bool read_all(struct wire_writer *out, int file, const char *path, int64_t offset,
                     int64_t length, size_t most, struct fault *fault) {
    struct os_file_status status;
    if (!os_file_status(file, &status) || status.kind != OS_FILE_REGULAR)
        return fail(fault, FAULT_BAD_FILE, "%s: not a regular file", path);
    if (!file_range_check(path, status.size, offset, &length, fault)) return false;
    size_t size = (size_t)length;
    if (size > most) return fail(fault, FAULT_LIMIT, "%s: over the limit of %zu bytes", path, most);
    char *room = wire_writer_reserve(out, size);
    if (!room) return fail_no_memory(fault);
    size_t got = os_read_at(file, offset, room, size);
    if (got < size && errno) return fault_from_errno(fault, errno, path), false;
    out->size += got;
    return true;
}

bool text_file_read(struct wire_writer *out, const char *path, size_t most, struct fault *fault) {
    return text_file_read_range(out, path, 0, 0, most, fault);
}

bool text_file_read_range(struct wire_writer *out, const char *path, int64_t offset, int64_t length,
                          size_t most, struct fault *fault) {
    int file = os_open(path, OS_READ);
    if (file < 0) return fault_from_errno(fault, errno, path), false;
    bool done = read_all(out, file, path, offset, length, most, fault);
    os_file_close(file);
    return done;
}

/* For text that is not UTF-8, says which encoding it has. Pinna's formats start with ASCII, so a
 * zero among the first two bytes gives UTF-16 away. */
static bool needs_converting(const uint8_t *bytes, size_t size, enum os_encoding *encoding) {
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1])))
        *encoding = OS_UTF_16LE;
    else if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1])))
        *encoding = OS_UTF_16BE;
    else if (utf8_valid_prefix((const char *)bytes, size) != size)
        *encoding = OS_WINDOWS_1252;
    else
        return false;
    return true;
}

bool text_normalise(struct wire_writer *out, const void *bytes, size_t size, struct fault *fault) {
    static const char bom[] = "\xef\xbb\xbf";
    enum os_encoding encoding;
    bool converts = needs_converting(bytes, size, &encoding);
    size_t room = converts ? 3 * size : size, kept = 0;
    char *text = wire_writer_reserve(out, room + 1);
    if (!text) return fail_no_memory(fault);
    if (converts)
        size = os_to_utf8(text, room, encoding, bytes, size);
    else if (size)
        memcpy(text, bytes, size);
    if (size == SIZE_MAX || memchr(text, 0, size))
        return fail(fault, FAULT_BAD_FILE, "this is not text in UTF-8 or UTF-16");
    text[size] = 0;
    size_t at = 0;
    while (strncmp(text + at, bom, strlen(bom)) == 0) at += strlen(bom);
    for (; at < size; at++) {
        if (text[at] != '\r')
            text[kept++] = text[at];
        else if (text[at + 1] != '\n' && text[at + 1] != '\r')
            text[kept++] = '\n';
    }
    text[kept] = 0;
    out->size += kept;
    return true;
}
