/* What decides when the mixer renders. There are three callers of its one render function:
 *
 *   device  the device's thread. Whenever no device plays, the null clock stands in for it.
 *   null    a thread that keeps real time and throws the audio away.
 *   manual  the control thread, through clock_render().
 *
 * One of them renders at a time. Every function here is for the control thread, and none but
 * clock_stop() waits for a device. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/layout.h"
#include "protocol/fault.h"

struct clock;
struct mixer;

enum clock_kind { CLOCK_KIND_DEVICE, CLOCK_KIND_NULL, CLOCK_KIND_MANUAL };

enum { DEVICE_NAME_SIZE = 128, CLOCK_FIRST_TRY_MS = 1000 };

struct clock_options {
    enum clock_kind kind;
    int rate, block; /* the mixer's */
    enum layout layout;
    const char *device; /* an id or a unique part of a name; NULL or "" for the default */
    double latency;     /* seconds, asked of the device */
};

struct clock_status {
    enum clock_kind kind;          /* the device clock says "null" while it has no device */
    char device[DEVICE_NAME_SIZE]; /* the id of the device that plays, or "" */
    double latency;                /* that device's, in seconds */
    uint64_t underruns;            /* gaps in the output since the start */
    float load;                    /* mixing time over audio time, in the last half second or so */
    float load_peak;               /* the same for the worst block of the last 5 to 10 s */
};

/* Returns at once. The device clock renders nothing until its first try for a device is over (a
 * second at most), so that the first sound is heard whole. `mixer` must outlive the clock. */
struct clock *clock_start(struct mixer *mixer, const struct clock_options *options,
                          struct fault *fault);

/* Lets the device play what it holds, and frees the clock. It returns within a second even if the
 * device hangs; after that nothing calls the mixer. Harmless for NULL. */
void clock_stop(struct clock *clock);

/* Manual clock only: mixes one block into `samples` (block * channels, interleaved). */
void clock_render(struct clock *clock, float *samples);

void clock_get_status(struct clock *clock, struct clock_status *status);

/* When frame `time` was or will be mixed, on the clock of os_now_ns(). For the manual clock that is
 * now. */
int64_t clock_monotonic_ns(const struct clock *clock, uint64_t time);

/* To save power, a null clock that nobody has woken for half a second renders in bursts, up to
 * 100 ms late. Call this before reading the time or publishing commands, and at each poll while
 * anything plays: it brings the time up to date. It is cheap when the clock is awake. */
void clock_wake(struct clock *clock);

/* The driver (driver.h), which is started on first use, under any clock. NULL when out of memory or
 * threads. */
struct driver *clock_driver(struct clock *clock);
