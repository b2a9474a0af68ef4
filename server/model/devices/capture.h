/* A capture is an open input, such as a microphone. It is not part of the mix unless a voice plays
 * it.
 *
 * At each poll, what the device has delivered goes three ways: into the buffer that the client
 * reads, which drops its oldest frames; to sinks, which are recordings; and into one feed for each
 * voice that plays the capture. */
#pragma once

#include "base/ring.h"
#include "model/devices/devices.h"
#include "model/scenes/object.h"

enum { CAPTURE_MAX_VOICES = 16 };

/* Embed one to get a capture's audio. To stop: list_remove(&sink->link). */
struct capture_sink {
    struct link link;
    void (*receive)(struct capture_sink *sink, const float *pcm, int frames);
    /* The capture has closed (`whole`), or has lost frames. The sink has been removed. */
    void (*cut_off)(struct capture_sink *sink, bool whole);
};

struct capture {
    struct object object;
    struct registry *captures;
    struct link in_captures, sinks;
    struct format format;
    double latency; /* of its voices, in seconds */
    char device[DEVICE_NAME_SIZE];
    struct microphone *input; /* NULL while it opens */

    /* Set while the capture opens. */
    void (*opened)(void *context, struct capture *capture, const struct fault *fault);
    void *context;

    struct ring unread;
    int64_t dropped;
    float peak, last_peak; /* of this span of the level, and of the one before */
    int64_t span_began_ns;

    struct capture_feed {
        struct sound *sound;
        struct stream *stream;
    } feeds[CAPTURE_MAX_VOICES];
};

/* The handle works at once. `opened` follows, with NULL and a fault if the capture has ended. */
bool capture_open(const struct object_terms *terms, const char *device, struct format format,
                  double buffer_seconds, double latency,
                  void (*opened)(void *context, struct capture *, const struct fault *),
                  void *context, struct fault *fault);
void capture_close(struct capture *capture);

/* Faults as object_find(). */
struct capture *capture_find(const struct scene *scene, uint64_t handle, struct fault *fault);

/* Takes in what the device has delivered. */
void capture_pump(struct capture *capture);

float capture_level(const struct capture *capture);
