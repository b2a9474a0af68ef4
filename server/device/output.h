/* An output: a port (port.h) whose callback runs the mixer. It starts silent, so that
 * it can be tried while another output plays. It fades in when it takes over, and out when it is
 * replaced. */
#pragma once

#include "device/pacer.h"
#include "device/port.h"

/* The callback turns "leaving" into "silent". It turns "drowsy" into "silent" too, or back into
 * "playing" if a sound has just begun. */
enum output_state { OUTPUT_SILENT, OUTPUT_PLAYING, OUTPUT_LEAVING, OUTPUT_DROWSY };

struct output {
    struct port port;
    struct pacer *pacer;
    _Atomic enum output_state state;
    _Atomic int gaps;

    /* Used only by the callback. */
    struct converter *converter;
    const float *ready;
    int ready_frames;
    float gain;
    float block[];
};

struct output *output_open(struct pacer *pacer, const char *id, double latency,
                           struct fault *fault);

/* Stops the device of a mixer that has long been silent, and lets the null clock stand in (see
 * pacer.h). It plays on if a sound begins meanwhile. */
void output_doze(struct output *output);

/* Starts it again with no fade. If that fails, the port is dead. */
void output_wake(struct output *output);

/* Fades out, and returns once the mixer is free for another output. */
void output_leave(struct output *output);

/* Waits until a live device has played its buffer, then closes and frees the output. May hang. */
void output_close(struct output *output);
