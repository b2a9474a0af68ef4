/* The streamer decodes ahead for every streamed voice, into that voice's pages (dsp/stream.h).
 *
 * In real time it has a thread of its own, so that loads cannot starve it. The audio thread may not
 * wake another thread, so the streamer polls while there are streams, and sleeps while there are
 * none. Under the manual clock there is no thread: whoever renders decodes the pages, in a
 * repeatable order. */
#pragma once

#include "dsp/stream.h"
#include "media/sound_file.h"

struct streamer;
struct streamed;

/* NULL when out of memory. */
struct streamer *streamer_create(bool is_manual);
void streamer_free(struct streamer *streamer);

/* The memory that one voice of the file takes, its decoder aside. */
size_t streamer_bytes(const struct sound_format *format);

/* Starts to decode from frame `start`. It does not block. */
struct streamed *streamer_open(struct streamer *streamer, struct sound_file *file, int64_t start,
                               struct fault *fault);
struct stream *streamed_stream(const struct streamed *streamed);

/* Call once the mixer has let go of the stream. It does not block. */
void streamer_close(struct streamer *streamer, struct streamed *streamed);

/* Manual clock only: reads ahead a little, as the thread would have. Call between blocks. */
void streamer_step(struct streamer *streamer);
