/* Decides which output plays: the chosen one while it works, else the default, else none. It
 * notices a dead device and replaces it. Runs on the driver's thread. */
#pragma once

#include "device/output.h"

struct playback {
    /* Filled in by the driver. */
    struct pacer *pacer;
    bool wanted;                   /* false after device.close, and under the other clocks */
    char chosen[DEVICE_NAME_SIZE]; /* "" for the default */
    double latency;
    void (*changed)(struct playback *playback);
    bool (*is_awaited)(struct playback *playback); /* other work waits for the thread */

    struct output *output;
    bool on_chosen, tried;
    int64_t next_try_ns;
    int64_t gaps_since_ns;
};

/* Checks that the output is alive, and tries to get back to the chosen device. Returns the time of
 * the next check. */
int64_t playback_watch(struct playback *playback);

/* Moves to another output, which must be playing by `deadline_ns`. If it fails, nothing changes. */
bool playback_use(struct playback *playback, const char *device, int64_t deadline_ns,
                  struct fault *fault);

/* Closes the output, and looks for no other. */
void playback_close(struct playback *playback);
