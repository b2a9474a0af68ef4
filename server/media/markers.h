/* Markers: named places in a sound, such as the cue points of a WAV file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MARKERS_OF_A_FILE = 4096, MARKER_NAME_SIZE = 256 };

/* As a decoder process finds one. The name is in the file's own encoding. */
struct file_marker {
    int64_t frame;
    char name[MARKER_NAME_SIZE];
};

struct marker {
    double seconds;
    const char *name; /* UTF-8 */
    bool is_of_file;
};

/* One block with its names, for free(). */
struct markers {
    size_t count, bytes;
    struct marker items[];
};

/* A copy of both arrays, in order of time, and among equals as given. NULL when out of memory. */
struct markers *markers_join(const struct marker *some, size_t count, const struct marker *more,
                             size_t more_count);

/* From memory that a decoder process may be changing. Those outside the sound are left out. */
struct markers *markers_from_untrusted(const struct file_marker *shared, size_t count,
                                       int64_t frames, int rate);
