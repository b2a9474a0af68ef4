#include "rpc/token.h"

#include <errno.h>
#include <uv.h>

#include "base/log.h"
#include "platform/files.h"
#include "protocol/text_file.h"

static bool create_if_missing(const char *path, struct fault *fault) {
    uint8_t secret[32];
    char text[2 * sizeof secret + 1];
    if (os_path_exists(path)) return true;
    if (uv_random(NULL, NULL, secret, sizeof secret, 0, NULL) != 0)
        return fail(fault, FAULT_IO, "the system gave no random bytes for a token");
    for (size_t i = 0; i < sizeof secret; i++) snprintf(text + 2 * i, 3, "%02x", secret[i]);
    text[sizeof text - 1] = '\n';
    int file = os_open(path, OS_WRITE | OS_NEW | OS_PRIVATE);
    bool written = file >= 0 && os_write_at(file, 0, text, sizeof text) == sizeof text;
    if (!written) fault_from_errno(fault, errno, path);
    if (file >= 0) os_file_close(file);
    if (file >= 0 && !written) os_remove(path);
    return written;
}

static bool trim(char token[TOKEN_SIZE], const char *text, struct fault *fault) {
    static const char spaces[] = " \t\n";
    text += strspn(text, spaces);
    size_t size = strlen(text);
    while (size && strchr(spaces, text[size - 1])) size--;
    if (!size || size >= TOKEN_SIZE || memchr(text, '\n', size))
        return fail(fault, FAULT_BAD_FILE, "a token must be one line of 1 to %d bytes",
                    TOKEN_SIZE - 1);
    memcpy(token, text, size);
    token[size] = 0;
    return true;
}

bool token_load(char token[TOKEN_SIZE], const char *path, struct fault *fault) {
    struct wire_writer bytes = {0}, text = {0};
    bool read =
        create_if_missing(path, fault) && text_file_read(&bytes, path, 4 * TOKEN_SIZE, fault);
    bool loaded = read && text_normalise(&text, bytes.data, bytes.size, fault) &&
                  trim(token, text.data, fault);
    if (read && !loaded) fault_prefix(fault, "%s", path);
    wire_writer_free(&bytes);
    wire_writer_free(&text);
    struct os_file_status status;
    if (loaded && os_path_status(path, &status) && status.is_readable_by_others)
        log_line("%s can be read by other users; chmod 600 it", path);
    return loaded;
}
