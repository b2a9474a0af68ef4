/* A stream that Godot makes as it plays, such as a generator or a playlist. Godot mixes it a little
 * ahead in each frame, into a Pinna feed. */
#pragma once

#include "session/connection.h"

struct live_stream {
    struct owner feed;
    variant playback;  /* the AudioStreamPlayback; null for a voice that is no live stream */
    double owed;       /* seconds that have been played, and not yet replaced */
    uint32_t question; /* the request that asks how full the feed is, or 0 */
    bool has_ended;
    UT_hash_handle hh; /* among those that wait for an answer */
};

void live_stream_start(struct live_stream *live, variant *stream, double seconds);

/* Opens a feed, and fills it. Returns its handle, or 0. */
uint64_t live_stream_open(struct live_stream *live, GDObjectInstanceID node);

/* Replaces the `seconds` that have been played. With no feed, the audio is dropped. */
void live_stream_advance(struct live_stream *live, double seconds);
void live_stream_close(struct live_stream *live);
void live_stream_free(struct live_stream *live);

/* True if the event was the answer to one of the streams' own questions. */
bool live_stream_take_answer(const pinna_event *event, const pinna_reply *details);
