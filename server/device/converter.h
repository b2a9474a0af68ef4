/* Turns a running signal into one of another rate and other channels, for a device that does not
 * take what was asked of it. Rates go through a windowed sinc that is as wide as their ratio needs.
 * Only creating and freeing allocate. */
#pragma once

#include "device/catalog.h"

struct format {
    int rate, channels;
};

/* A device's speakers: the largest layout that they can play, and for each of its channels, in WAV
 * order, the device's channel. Only the LFE may have none, which is -1. */
struct channel_map {
    enum layout layout;
    int channels[LAYOUT_MAX_CHANNELS];
};

static inline struct channel_map channel_map_in_wav_order(int channels) {
    enum layout layout = channels > LAYOUT_MAX_CHANNELS ? LAYOUT_7_1 : (enum layout)(channels / 2);
    return (struct channel_map){layout, {0, 1, 2, 3, 4, 5, 6, 7}};
}

struct converter;

/* The channels of an output go from WAV order to its `speakers`, mixed down when it has fewer. An
 * input has no `speakers`: its first channels are kept, and mono is their mean.
 * NULL when out of memory. */
struct converter *converter_create(struct format from, struct format to,
                                   const struct channel_map *speakers, int most_frames);
void converter_free(struct converter *converter);

/* Converts up to `most_frames` interleaved frames. Returns the result, which is valid until the
 * next call, and puts its length in `made`. */
const float *converter_run(struct converter *converter, const float *samples, int frames,
                           int *made);
