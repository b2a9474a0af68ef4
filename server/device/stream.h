/* The system's side of a port (port.h): an open device, and the thread that moves its audio. Linux
 * uses ALSA, and Windows WASAPI. Any of these calls may hang, so only the driver's thread makes
 * them. */
#pragma once

#include "device/converter.h"

struct stream;

struct stream_request {
    enum direction direction;
    const char *id;
    struct format format;   /* the nearest that the device takes is used */
    double period, latency; /* seconds */

    /* Both run on the stream's thread. The first moves interleaved frames, and returns false to end
     * the stream. The second tells that the stream has ended, for any reason. */
    bool (*exchange)(void *context, const float *in, float *out, int frames, bool after_gap);
    void (*finished)(void *context);
    void *context;
};

/* What the device took. */
struct stream_setup {
    struct format format;
    struct channel_map speakers; /* of an output */
    double latency;
};

/* A fault gives only the cause, such as "it is busy". */
struct stream *stream_open(const struct stream_request *request, struct stream_setup *setup,
                           struct fault *fault);
bool stream_start(struct stream *stream, struct fault *fault);

/* Stops an output's thread and drops what is buffered, but keeps the device for stream_start(). */
void stream_stop(struct stream *stream);

/* Whether the device of a stopped stream is known to have gone. */
bool stream_is_gone(const struct stream *stream);

/* Whether the stream was opened as the default, and is left behind now that the user has chosen
 * another. */
bool stream_has_lost_default(const struct stream *stream);

/* Drops what is buffered, since a suspended device would never play it. */
void stream_close(struct stream *stream);

/* Frees what the system's library holds, once every stream is closed. */
void streams_finish(void);
