#include "media/markers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "platform/encodings.h"
#include "protocol/escape.h"

/* The names lie in the order in which the markers were given. */
static int compare(const void *left, const void *right) {
    const struct marker *a = left, *b = right;
    if (a->seconds != b->seconds) return a->seconds < b->seconds ? -1 : 1;
    return (a->name > b->name) - (a->name < b->name);
}

struct markers *markers_join(const struct marker *some, size_t count, const struct marker *more,
                             size_t more_count) {
    size_t total = count + more_count, bytes = sizeof(struct markers) + total * sizeof *some;
    for (size_t i = 0; i < total; i++)
        bytes += strlen((i < count ? some[i] : more[i - count]).name) + 1;
    struct markers *markers = malloc(bytes);
    if (!markers) return NULL;
    *markers = (struct markers){total, bytes};
    char *text = (char *)(markers->items + total);
    for (size_t i = 0; i < total; i++) {
        struct marker marker = i < count ? some[i] : more[i - count];
        size_t size = strlen(marker.name) + 1;
        marker.name = memcpy(text, marker.name, size);
        markers->items[i] = marker;
        text += size;
    }
    qsort(markers->items, total, sizeof *some, compare);
    return markers;
}

/* RIFF names no encoding. Editors write UTF-8, or on Windows the system's code page. */
static void make_utf8(char name[MARKER_NAME_SIZE]) {
    enum { LONGEST_CHARACTER = 4 };
    name[MARKER_NAME_SIZE - 1] = '\0';
    size_t size = strlen(name), valid = utf8_valid_prefix(name, size);
    char converted[LONGEST_CHARACTER * MARKER_NAME_SIZE];
    size_t length = SIZE_MAX;
    if (valid < size && valid < MARKER_NAME_SIZE - LONGEST_CHARACTER)
        length = os_to_utf8(converted, sizeof converted - 1, OS_WINDOWS_1252, name, size);
    if (length == SIZE_MAX) {
        name[valid] = '\0';
        return;
    }
    converted[length] = '\0';
    utf8_copy(name, MARKER_NAME_SIZE, converted);
}

struct markers *markers_from_untrusted(const struct file_marker *shared, size_t count,
                                       int64_t frames, int rate) {
    struct file_marker *copy = malloc(count * sizeof *copy);
    struct marker *items = malloc(count * sizeof *items);
    struct markers *markers = NULL;
    if (copy && items) {
        memcpy(copy, shared, count * sizeof *copy);
        atomic_signal_fence(memory_order_seq_cst); /* the checks must see the copy */
        size_t kept = 0;
        for (struct file_marker *marker = copy; marker < copy + count; marker++) {
            if (marker->frame < 0 || marker->frame > frames) continue;
            make_utf8(marker->name);
            items[kept++] = (struct marker){(double)marker->frame / rate, marker->name, true};
        }
        markers = markers_join(items, kept, NULL, 0);
    }
    free(copy);
    free(items);
    return markers;
}
