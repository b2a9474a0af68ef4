/* A playlist's table of sounds, and the voices that read it. playlist_sound.h changes one.
 *
 * The mixer reads a range of the table in place. New items are written past that range, and a
 * command then widens it. */
#pragma once

#include <stdbool.h>

#include "base/list.h"
#include "dsp/playlist.h"

struct sound;

struct playlist_table {
    struct playlist_item *items; /* each one's owner is a reference to its `struct sound` */
    size_t capacity;
    size_t kept, trimmed, count; /* those from `kept` to `trimmed` are only there for voices */
    int64_t first_index;         /* of items[0], among all that there have ever been */
};

struct playlist {
    struct sound *sound;
    struct playlist_table table;
    struct playlist_view heard; /* the audio thread's */
    struct link cursors;
    struct link in_watched, *watched; /* while it has a cursor, or has items to let go of */
};

/* One voice's way into a playlist. */
struct playlist_cursor {
    struct link link;
    struct stream *stream;
    int64_t index; /* of the sound that it was last seen in */
};

struct playlist_view playlist_table_view(const struct playlist_table *table);

/* The index, as in `first_index`, of the sound that a frame lies in. Past the end, the last. */
int64_t playlist_index_at(const struct playlist *playlist, int64_t frame);

void playlist_watch(struct playlist *playlist);

/* NULL when out of memory. */
struct playlist_cursor *playlist_cursor_open(struct playlist *playlist, int64_t start);
void playlist_cursor_close(struct playlist_cursor *cursor);

/* Calls `release` for each of its sounds. Harmless for NULL. */
void playlist_free(struct playlist *playlist, void (*release)(struct sound *sound));
