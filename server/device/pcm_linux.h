/* Opens an ALSA device and sets it up for interleaved frames, in the form that it takes natively.
 */
#pragma once

#include <alsa/asoundlib.h>

#include "device/stream.h"

struct pcm {
    snd_pcm_t *handle; /* does not block; close it with snd_pcm_close() */
    struct stream_setup setup;
    snd_pcm_format_t format; /* float, or signed and little-endian */
    int period;              /* frames */
    int most_channels;       /* that the device could have taken */
};

/* Returns 0, or ALSA's negative error. */
int pcm_open(struct pcm *pcm, const struct stream_request *request);
