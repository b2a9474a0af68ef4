/* Decides what a file is from its bytes, never from its name. */
#pragma once

#include "media/input.h"
#include "protocol/fault.h"

enum container {
    CONTAINER_RIFF, /* WAV, AIFF, RF64, Wave64 and CAF */
    CONTAINER_FLAC,
    CONTAINER_OGG,
    CONTAINER_MPEG,
    CONTAINER_MODULE,
    CONTAINER_WAVPACK,
    CONTAINER_OTHER_SNDFILE, /* AU */
};

/* Gives the container, and its bytes without what stands in front of them. For a file that is no
 * sound, the fault says what it is instead. */
bool sniff(const struct input *file, enum container *container, struct input *content,
           struct fault *fault);
