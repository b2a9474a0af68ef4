#include "dsp/playlist.h"

#include <string.h>

#include "base/numbers.h"

size_t playlist_find(const struct playlist_view *view, int64_t frame) {
    size_t low = 0, high = view->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (playlist_item_end(&view->items[middle]) <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void playlist_copy(const struct playlist_view *view, int64_t first, int64_t count,
                   float *const out[], size_t offset) {
    int64_t end = MIN(first + count, playlist_end(view));
    for (int64_t frame = MAX(first, view->items->start), run; frame < end; frame += run) {
        /* A search for each piece, since any number of empty items may lie between two. */
        const struct playlist_item *item = &view->items[playlist_find(view, frame)];
        run = MIN(end, playlist_item_end(item)) - frame;
        for (int channel = 0; channel < item->samples->channels; channel++)
            memcpy(out[channel] + offset + (frame - first),
                   samples_plane(item->samples, channel) + (frame - item->start),
                   run * sizeof(float));
    }
}
