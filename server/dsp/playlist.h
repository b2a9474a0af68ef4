/* Loaded sounds that lie end to end on one time line, and are read in place. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "dsp/samples.h"

struct playlist_item {
    const struct samples *samples;
    int64_t start; /* the frame of the time line */
    void *owner;
};

/* Items before frame `start` have been trimmed, and are kept for voices that are still in them. */
struct playlist_view {
    const struct playlist_item *items;
    size_t count; /* at least 1 */
    int64_t start;
};

static inline int64_t playlist_item_end(const struct playlist_item *item) {
    return item->start + item->samples->frames;
}

static inline int64_t playlist_end(const struct playlist_view *view) {
    return playlist_item_end(&view->items[view->count - 1]);
}

/* The first item that ends after `frame`, or else `count`. */
size_t playlist_find(const struct playlist_view *view, int64_t frame);

/* Copies those of frames first..first+count that it has to out[channel][offset..]. */
void playlist_copy(const struct playlist_view *view, int64_t first, int64_t count,
                   float *const out[], size_t offset);
