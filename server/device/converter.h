/* Turns a running signal into one of another rate and other channels, for a device that does not
 * take what was asked of it. Rates go through a windowed sinc that is as wide as their ratio needs.
 * Only creating and freeing allocate. */
#pragma once

#include "device/catalog.h"

struct format {
    int rate, channels;
};

struct converter;

/* The channels of an output are speakers: from WAV order to the host's, mixed down when the device
 * has fewer. Those of an input are only numbered: the first ones are kept, and mono is their mean.
 * NULL when out of memory. */
struct converter *converter_create(enum direction direction, struct format from, struct format to,
                                   int most_frames);
void converter_free(struct converter *converter);

/* Converts up to `most_frames` interleaved frames. Returns the result, which is valid until the
 * next call, and puts its length in `made`. */
const float *converter_run(struct converter *converter, const float *samples, int frames,
                           int *made);
