/* The pacer lets an output and the null clock share one mixer. It holds the turn, which is a
 * try-lock on rendering; the mapping from mixer time to real time; and the figures of load. Nothing
 * here waits, so a device's callback may call all of it.
 *
 * A playing device pushes `claimed_until_ns` forward with each callback. Once that time has passed,
 * the null clock goes on from where the device stopped.
 *
 * Feeding a device silence costs more than mixing it, so after a while the device dozes and the
 * null clock stands in. It holds the first block that has sound in it until the device is back. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/layout.h"
#include "platform/alarm.h"

struct mixer;

struct pacer {
    struct mixer *mixer;
    int rate, block;
    enum layout layout;
    bool has_deadline;   /* false under the manual clock */
    uint64_t first_time; /* the mixer's, when the clock started */

    _Atomic bool turn_taken;
    _Atomic int64_t frames;   /* rendered so far */
    _Atomic int64_t epoch_ns; /* when frame 0 was due, at the present pace */
    _Atomic int64_t claimed_until_ns;
    _Atomic uint64_t underruns;
    _Atomic float load, load_peak;
    _Atomic int64_t silent_frames; /* since the last sound */
    _Atomic bool device_dozes;
    struct os_alarm null_clock_alarm;

    /* Used only while holding the turn. */
    float recent_peak;
    float *null_block; /* what the null clock last rendered */
    bool holds_block;  /* and the device is yet to play */
};

static inline bool pacer_try_turn(struct pacer *pacer) {
    return !atomic_exchange_explicit(&pacer->turn_taken, true, memory_order_acquire);
}

static inline void pacer_end_turn(struct pacer *pacer) {
    atomic_store_explicit(&pacer->turn_taken, false, memory_order_release);
}

static inline bool pacer_has_long_been_silent(const struct pacer *pacer) {
    enum { SECONDS = 3 };
    return pacer->silent_frames >= (int64_t)SECONDS * pacer->rate;
}

/* Mixes one block, or gives the one that is held. Call while holding the turn. */
void pacer_render(struct pacer *pacer, float *samples);

/* When so many frames after the clock's start are due. */
int64_t pacer_due_ns(const struct pacer *pacer, int64_t frames);

/* Moves `epoch_ns` by `share` of the way toward "the next block is due now". Call while holding the
 * turn. */
void pacer_align(struct pacer *pacer, int64_t now, double share);
