/* A feed is a sound whose samples a client writes while it plays. This is the writing end, which
 * also sends `feed.low` when the buffer is under half full. */
#pragma once

#include "model/sounds/sound.h"

struct sounds;

struct feed {
    struct sound *sound;
    struct stream *stream;
    int64_t capacity;
    double latency; /* in seconds, as it was asked for; 0 for none */
    struct link in_sounds;
    struct client *writer; /* who is owed a feed.low, or NULL */
    int64_t playhead_at_write;
};

/* Takes as many frames as fit, and gives how many. */
int64_t feed_write(struct feed *feed, struct client *writer, const void *pcm, int64_t frames);
void feed_end(struct feed *feed);

/* Drops what it holds. False when out of memory. */
bool feed_clear(struct feed *feed);

/* Before a write: clears a live feed that is too full for it. False while the mixer has yet to give
 * back room that the write needs. */
bool feed_make_room(struct feed *feed, int64_t frames);

/* How many frames at the start of a write a live feed drops, to have room for the newest. */
int64_t feed_too_old(const struct feed *feed, int64_t frames);

/* For the other files of this folder. */
void feed_free(struct feed *feed);
void feeds_report_low(struct sounds *sounds);
void feeds_forget_writer(struct sounds *sounds, const struct client *client);
