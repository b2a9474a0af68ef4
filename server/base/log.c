#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/daemon.h"
#include "protocol/escape.h"

/* A process has one stderr, so these are the only globals. They are set before threads start. */
static int log_descriptor = OS_STDERR;
static char *log_text;
static size_t log_text_size;

void log_into(char *text, size_t size) {
    log_text = text;
    log_text_size = size;
}

void log_silence_libraries(void) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    if (!getenv("PINNA_DEBUG")) log_descriptor = os_divert_stderr();
#endif
}

void log_line(const char *format, ...) {
    char text[1024], line[2048] = "pinnad: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (log_text) {
        /* The cause comes last, so a long path loses its start. */
        size_t length = strlen(text), kept = length < log_text_size ? length : log_text_size - 1;
        memcpy(log_text, text + length - kept, kept + 1);
        return;
    }
    size_t size = strlen(line);
    size += strlen(escape_text(line + size, sizeof line - size, text, strlen(text)));
    line[size++] = '\n';
    os_write_or_drop(log_descriptor, line, size);
}
