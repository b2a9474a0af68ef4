/* A sound that is not in memory in one piece: a streamed file, a feed, a capture or a playlist.
 *
 * It is addressed by frame number, like a loaded sound, so the mixer keeps its own playhead, loop
 * and seeks, and a stream sounds exactly like the loaded file. Behind the addresses is a small
 * cache of pages. The one reader (the audio thread) says where it is heading, and the one writer
 * keeps the pages on that course present. Neither ever waits for the other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    STREAM_PAGE_FRAMES = 4096,
    STREAM_HISTORY_FRAMES = 4096, /* stay readable behind the playhead, and behind a loop's start */
    STREAM_NO_SEEK = -1,
};

struct playlist_view;
struct stream;

/* Where the reader is, and where it will go. */
struct stream_course {
    int64_t frame;                /* the playhead */
    int64_t loop_start, loop_end; /* give them even while not looping, so that they are at hand */
    bool looping;
    int64_t seek;    /* a frame that it wants to jump to, or STREAM_NO_SEEK */
    bool is_virtual; /* nothing of it is heard, so no page is wanted */
};

/* ---- The reader: no lock, no allocation, no system call ---- */

/* The length. A feed's is what has been written so far. */
int64_t stream_frames(const struct stream *stream);

/* Where plays, seeks and loops may start: 0, unless it is a playlist that has been trimmed. */
int64_t stream_first(const struct stream *stream);

/* The first frame that it still has, which for a playlist may lie before that. */
int64_t stream_oldest(const struct stream *stream);

/* False for a feed until it is ended. Ask this first, then stream_frames: a voice has finished when
 * the stream is complete and its playhead has passed the length. A voice that reaches the length
 * of a feed that is not complete holds its playhead there, and plays silence. */
bool stream_is_complete(const struct stream *stream);

/* A feed can neither seek nor loop. A new voice on it starts at stream_playhead. */
bool stream_is_feed(const struct stream *stream);
int64_t stream_playhead(const struct stream *stream);

/* For a live feed, such as a microphone's: the frames by which a voice should trail the writer.
 * Else 0. */
int64_t stream_latency(const struct stream *stream);

/* Whether a live feed's voice waits for it to hold its latency. Any thread may ask. */
void stream_show_filling(struct stream *stream, bool is_filling);
bool stream_is_filling(const struct stream *stream);

/* The frame before which the writer wants nothing more of a feed played. */
int64_t stream_cleared(const struct stream *stream);

/* Between slices: moves a feed's playhead up to that frame, which makes room for the writer. */
void stream_skip_cleared(struct stream *stream);

/* A voice wanted more than the feed had at a length of `frames`. Each dry spell counts once. */
void stream_note_underrun(struct stream *stream, int64_t frames);

/* True under the manual clock, where no read ever waits. */
bool stream_is_fetched_on_demand(const struct stream *stream);

/* Call once a block for each voice, paused, waiting and virtual ones too. It is a few stores. */
void stream_follow(struct stream *stream, const struct stream_course *course);

/* False when the decoder has yet to deliver some of these frames: after a seek, at a voice's start,
 * or on a slow disk. Hold the playhead (or put off the seek) until it is true. Frames outside
 * 0..length count as present. Always true for a feed, and under the manual clock. */
bool stream_has(const struct stream *stream, int64_t first, int64_t count);

/* Copies frames first..first+count to out[channel][offset..]. Any range will do: frames before 0,
 * past the length or absent are zeros. It knows nothing of loops: read each side of a seam. */
void stream_read(struct stream *stream, int64_t first, int64_t count, float *const out[],
                 size_t offset);

/* ---- The owner ---- */

/* Both are NULL when out of memory. `ahead` is the frames that it can hold past the playhead. */
struct stream *stream_create(int channels, int64_t frames, int64_t ahead);
struct stream *stream_create_feed(int channels, int64_t ahead);
void stream_free(struct stream *stream);

/* One voice's reading of a playlist, from `frame`. Only the reader may change the view. */
struct stream *stream_create_playlist(const struct playlist_view *view, int channels,
                                      int64_t frame);

/* Before a feed is played: see stream_latency. */
void stream_make_live(struct stream *stream, int64_t latency);

int64_t stream_underruns(const struct stream *stream);

/* The memory that either would take. */
size_t stream_bytes(int channels, int64_t ahead);

/* The frames that are ready along the reader's course. Any thread may ask. */
int64_t stream_buffered(const struct stream *stream);

/* ---- A feed's writer, such as a device callback: no lock, no allocation, no system call ---- */

/* Takes as many interleaved frames as fit, and returns how many. `pcm` need not be aligned.
 * Samples that are not finite become silence. */
int64_t stream_append(struct stream *stream, const void *pcm, int64_t frames);
void stream_end(struct stream *stream);

/* The frames that stream_append would take. */
int64_t stream_room(const struct stream *stream);

/* Drops what has been written. The room comes back once the reader has skipped it. */
void stream_clear(struct stream *stream);

/* ---- A file's writer ---- */

/* The most urgent page that is absent, or -1 when all is in place or the voice is virtual. */
int64_t stream_wanted_page(const struct stream *stream);

/* Stores STREAM_PAGE_FRAMES interleaved frames, in place of a page that is off the course. */
void stream_store_page(struct stream *stream, int64_t page, const float *pcm);

/* For the manual clock, which has no deadline: the reader calls `fetch` for a page that is absent,
 * and `fetch` stores it. What is rendered then never depends on the timing of a thread. */
void stream_fetch_on_demand(struct stream *stream, void (*fetch)(void *context, int64_t page),
                            void *context);

/* Ends the sound early, at the playhead, because the file can no longer be read. */
void stream_abandon(struct stream *stream);
bool stream_is_abandoned(const struct stream *stream);
