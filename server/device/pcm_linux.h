/* Opens an ALSA device and sets it up for interleaved floats, whatever the hardware takes. */
#pragma once

#include <alsa/asoundlib.h>

#include "device/stream.h"

struct pcm {
    snd_pcm_t *handle; /* does not block; close it with snd_pcm_close() */
    struct stream_setup setup;
    int period;        /* frames */
    int most_channels; /* that the device could have taken */
};

/* Returns 0, or ALSA's negative error. */
int pcm_open(struct pcm *pcm, const struct stream_request *request);
