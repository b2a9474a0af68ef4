/* The null clock: a thread that renders in real time, and discards the audio, whenever no device is
 * playing (see pacer.h). It never calls a device, so time goes on even when a device hangs. */
#pragma once

#include "device/pacer.h"

struct driver;
struct null_clock;

/* `driver` is the one that plays the mixer, if any. NULL when out of memory or threads. */
struct null_clock *null_clock_start(struct pacer *pacer, struct driver *driver);
void null_clock_stop(struct null_clock *clock);

/* See clock_wake. */
void null_clock_wake(struct null_clock *clock);
