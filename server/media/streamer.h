/* The streamer decodes ahead for every streamed voice, into that voice's pages (dsp/stream.h).
 *
 * Each owner's streams have a lane of their own (stream_lane.h), so neither loads nor another
 * client's streams can starve them. A file that holds up its lane keeps it, and the other files
 * move to a new one. Under the manual clock lanes have no threads: whoever renders fetches the
 * pages, in a repeatable order. */
#pragma once

#include "dsp/stream.h"
#include "media/untrusted_file.h"

struct streamer;
struct streamed;

/* NULL when out of memory. The pool must outlive the streamer. */
struct streamer *streamer_create(struct decoder_pool *pool, bool is_manual);
void streamer_free(struct streamer *streamer);

/* The memory that one voice of the file takes, its decoder aside. */
size_t streamer_bytes(const struct sound_format *format);

/* Starts to decode from frame `start`, in a process of the file's `owner`. It does not block. */
struct streamed *streamer_open(struct streamer *streamer, struct untrusted_file *file,
                               uint64_t owner, int64_t start, struct fault *fault);
struct stream *streamed_stream(const struct streamed *streamed);

/* Call once the mixer has let go of the stream. In real time it does not block. */
void streamer_close(struct streamer *streamer, struct streamed *streamed);

/* Manual clock only: reads ahead a little, as the threads would have. Call between blocks. */
void streamer_step(struct streamer *streamer);
