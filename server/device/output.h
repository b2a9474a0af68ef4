/* An output: a port (port.h) whose callback runs the mixer. It starts silent, so that
 * it can be tried while another output plays. It fades in when it takes over, and out when it is
 * replaced. */
#pragma once

#include "device/pacer.h"
#include "device/port.h"

enum output_state { OUTPUT_SILENT, OUTPUT_PLAYING, OUTPUT_LEAVING };

struct output {
    struct port port;
    struct pacer *pacer;
    _Atomic enum output_state state; /* the callback turns "leaving" into "silent" */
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

/* Fades out, and returns once the mixer is free for another output. */
void output_leave(struct output *output);

/* Waits until a live device has played its buffer, then closes and frees the output. May hang. */
void output_close(struct output *output);
