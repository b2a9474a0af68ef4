/* What each scene costs the audio thread.
 *
 * Costs are measured, and not estimated, so new kinds of work are charged with no more code. The
 * thread's time is cut into laps, and each lap is charged to the scene that it was spent on. */
#pragma once

#include <stdatomic.h>

#include "base/numbers.h"
#include "platform/ticks.h"

/* COST_REST is commands, buses, filters, zones and the limiter. Rooms count with their voices. */
enum cost_part { COST_VOICES, COST_EFFECTS, COST_REST, COST_PARTS };

struct tick_count {
    int64_t running; /* in this block */
    float last;      /* in the last block */
};

struct cost_meter {
    int64_t lap_start;
    struct tick_count total;
    _Atomic float mean_ticks; /* of a block, for the control thread */
};

struct scene_cost {
    struct tick_count parts[COST_PARTS];
    _Atomic float mean_ticks;
};

/* Starts a lap, and forgets the time since the last one. */
static inline void cost_start(struct cost_meter *meter) {
    meter->lap_start = os_ticks();
}

/* Ends a lap, starts the next, and returns the ticks. */
static inline int64_t cost_lap(struct cost_meter *meter) {
    int64_t now = os_ticks(), ticks = MAX(now - meter->lap_start, 0); /* cores may disagree */
    meter->lap_start = now;
    meter->total.running += ticks;
    return ticks;
}

/* Moves a smoothed cost by `share` toward a new sample. When the system takes the processor away,
 * the wait lands on whatever was running, so a sample far above the one before counts as less. */
static inline float cost_smooth(float smoothed, float sample, float previous, float share) {
    return lerpf(smoothed, MIN(sample, MAX(previous, 4 * smoothed)), share);
}
