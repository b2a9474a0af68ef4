/* An open microphone. Its callback fills a ring, which the control thread empties. When the device
 * dies, the driver's thread opens it again as soon as it is back. */
#pragma once

#include "base/list.h"
#include "base/ring.h"
#include "device/port.h"

struct microphone {
    struct port port;
    struct format wanted;
    struct ring ring;     /* frames in the device's format */
    struct format held;   /* the format of the ring's frames */
    _Atomic int64_t lost; /* frames that the device or the ring had no room for */

    /* Used by the driver's thread. */
    struct link link;
    bool released; /* under the driver's lock */
    bool has_raced;
    int64_t next_try_ns;

    /* Used by the control thread. */
    struct converter *converter;
    float chunk[];
};

/* ---- The driver's thread ---- */

struct microphone *microphone_open(const char *device, struct format wanted, struct fault *fault);
void microphone_watch(struct microphone *input);
void microphone_close(struct microphone *input);

/* ---- The control thread ---- */

/* The next few milliseconds in the wanted format, valid until the next call; NULL if none wait. */
const float *microphone_read(struct microphone *input, int *frames);

/* The frames, at the wanted rate, that were lost since the last call. */
int64_t microphone_take_lost(struct microphone *input);
