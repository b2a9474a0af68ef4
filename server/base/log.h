/* The daemon's log: one line on stderr, with control characters escaped. Not for the audio
 * thread. */
#pragma once

#include <stddef.h>

/* From now on only the log reaches stderr: what ALSA, JACK and mpg123 print there is dropped.
 * $PINNA_DEBUG keeps it, and so does a build with a sanitizer, whose reports go there. */
void log_silence_libraries(void);

/* For a process that has no log of its own: from now on the latest line is left in `text`. */
void log_into(char *text, size_t size);

/* Never blocks: a line that a full pipe has no room for is dropped. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
