/* A feed is a sound whose samples a client writes while it plays. This is the writing end, which
 * also sends `feed.low` when the buffer is under half full. */
#pragma once

#include "model/sounds/sound.h"

struct sounds;

struct feed {
    struct sound *sound;
    struct stream *stream;
    int64_t capacity;
    struct link in_sounds;
    struct client *writer; /* who is owed a feed.low, or NULL */
    int64_t playhead_at_write;
};

/* Takes as many frames as fit, and gives how many. */
int64_t feed_write(struct feed *feed, struct client *writer, const void *pcm, int64_t frames);
void feed_end(struct feed *feed);

/* For the other files of this folder. */
void feed_free(struct feed *feed);
void feeds_report_low(struct sounds *sounds);
void feeds_forget_writer(struct sounds *sounds, const struct client *client);
