/* How a voice follows a feed's writer: it skips what has been cleared, and on a live feed (one with
 * a latency) it is a jitter buffer.
 *
 * There it waits until the feed holds its latency, and again after running dry. It keeps the mean
 * of what the feed holds at the latency by playing a little faster or slower, which takes up the
 * drift between two clocks. A backlog that would take long to play off is skipped. */
#pragma once

#include "mix/voices/voice.h"

/* Before each slice of a voice that plays a feed. */
void feed_pacing_prepare(struct mix_voice *voice);

/* As reader_read, but it gives nothing while a live feed fills. */
int feed_pacing_read(struct mix_voice *voice, float *const *rows, int offset, int frames);

/* The factor on the speed of a voice, of any kind. */
static inline double feed_pacing_speed(const struct mix_voice *voice) {
    return voice->reader.source.stream ? 1.0 + mix_voice_extras(voice)->pacing.speed_up : 1;
}
