/* A port is one stream (stream.h), for output or input, with a check that it is alive. A dead
 * stream may still report that it is active, so only its callbacks count as signs of life.
 *
 * Opening, starting and closing may hang, so only the driver's thread does them. */
#pragma once

#include <stdatomic.h>

#include "device/stream.h"
#include "platform/clocks.h"

#define PORT_WAKING_NS MILLISECONDS(2000) /* wireless headphones are slow to wake */

struct port {
    /* Filled in before opening. */
    enum direction direction;
    char id[DEVICE_NAME_SIZE];
    void (*exchange)(struct port *port, const float *in, float *out, int frames, bool after_gap);

    struct stream *stream; /* NULL while closed */
    struct format format;  /* what the device took */
    struct channel_map speakers;
    int64_t latency_ns;
    int64_t ahead_ns;          /* how far the callbacks have run ahead of real time */
    _Atomic int64_t called_ns; /* the last callback */
    _Atomic int64_t frames;
    _Atomic bool finished;
    bool stopped;       /* by port_stop() */
    bool restarted;     /* after that */
    _Atomic bool raced; /* stopped for never waiting, as a dummy device does */
};

/* Opens the device at `wanted`, or else at the nearest format that it takes. */
bool port_open(struct port *port, struct format wanted, int block, double latency,
               struct fault *fault);
bool port_start(struct port *port, struct fault *fault);

/* Keeps an output open, with no callbacks until port_start(). */
void port_stop(struct port *port);

/* Harmless for a closed port. */
void port_close(struct port *port);

/* Whether the device really moves audio. A stalled device still takes one bufferful, so more than
 * that must have gone through. */
bool port_has_proved_itself(const struct port *port);

/* How long after a callback a device counts as stalled. */
int64_t port_patience_ns(const struct port *port);
bool port_is_dead(const struct port *port);
