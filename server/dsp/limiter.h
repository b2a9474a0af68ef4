/* A look-ahead peak limiter, with one gain for all channels.
 *
 * The signal is delayed while the gain sinks in a straight line to what the coming peak needs; the
 * gain holds for a while, then recovers. While nothing passes the ceiling the output is the input,
 * delayed, bit for bit. The output is always finite. Only create and destroy touch the heap. */
#pragma once

#include <stdbool.h>

/* Of one limiter. A scene's and the last one together make the daemon's latency. */
enum { LIMITER_LOOKAHEAD = 64 };

/* -1 dBFS for a scene, which leaves the other scenes some headroom under full scale. */
#define LIMITER_SCENE_CEILING 0.891251f
#define LIMITER_OUTPUT_CEILING 1.0f

struct limiter;

/* `lookahead` is LIMITER_LOOKAHEAD, or 0 where no delay is allowed. NULL when out of memory. */
struct limiter *limiter_create(int rate, int channels, int lookahead, float ceiling);
void limiter_destroy(struct limiter *limiter);

/* Set `glides` while a sound is passing. Otherwise the ceiling applies from the next frame. */
void limiter_set_ceiling(struct limiter *limiter, float ceiling, bool glides);

/* In place, on planar channels. `frames` is a multiple of 32. */
void limiter_process(struct limiter *limiter, float *const *channels, int frames);

/* True when it holds only silence at full gain, so that silent blocks may pass it by. */
bool limiter_is_idle(const struct limiter *limiter);

/* The gain on the last frame, from 0 to 1. */
float limiter_gain(const struct limiter *limiter);
