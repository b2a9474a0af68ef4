#include "model/sounds/playlist.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "dsp/stream.h"

struct playlist_view playlist_table_view(const struct playlist_table *table) {
    struct playlist_view view = {table->items + table->kept, table->count - table->kept, 0};
    view.start =
        table->trimmed < table->count ? table->items[table->trimmed].start : playlist_end(&view);
    return view;
}

int64_t playlist_index_at(const struct playlist *playlist, int64_t frame) {
    const struct playlist_table *table = &playlist->table;
    struct playlist_view view = playlist_table_view(table);
    size_t found = playlist_find(&view, MIN(frame, playlist_end(&view) - 1));
    return table->first_index + (int64_t)(table->kept + found);
}

void playlist_watch(struct playlist *playlist) {
    if (list_is_empty(&playlist->in_watched)) list_append(playlist->watched, &playlist->in_watched);
}

struct playlist_cursor *playlist_cursor_open(struct playlist *playlist, int64_t start) {
    struct playlist_view view = playlist_table_view(&playlist->table);
    struct playlist_cursor *cursor = malloc(sizeof *cursor);
    if (!cursor) return NULL;
    start = MAX(start, view.start);
    cursor->stream = stream_create_playlist(&playlist->heard, view.items->samples->channels, start);
    if (!cursor->stream) return free(cursor), NULL;
    cursor->index = playlist_index_at(playlist, start);
    list_append(&playlist->cursors, &cursor->link);
    playlist_watch(playlist);
    return cursor;
}

void playlist_cursor_close(struct playlist_cursor *cursor) {
    list_remove(&cursor->link);
    stream_free(cursor->stream);
    free(cursor);
}

void playlist_free(struct playlist *playlist, void (*release)(struct sound *sound)) {
    if (!playlist) return;
    const struct playlist_table *table = &playlist->table;
    for (size_t i = table->kept; i < table->count; i++) release(table->items[i].owner);
    list_remove(&playlist->in_watched);
    free(table->items);
    free(playlist);
}
