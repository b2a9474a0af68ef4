/* Makes and finds the sounds whose samples are written as they play: feeds and captures. */
#pragma once

#include "model/sounds/feed.h"

/* Gives a ready sound with one reference, or NULL. */
struct sound *feed_open(struct client *client, int rate, int channels, int64_t capacity,
                        double latency, struct fault *fault);

/* Faults as object_find(), and is `invalid` for another kind of sound. */
struct feed *feed_find(const struct scene *scene, uint64_t handle, struct fault *fault);

/* A feed that the daemon itself writes, such as a capture. It takes over `stream` (from
 * stream_create_feed), and frees it with the sound's last reference. */
struct sound *sound_from_feed(struct core *core, struct stream *stream, int rate, int channels,
                              struct fault *fault);
