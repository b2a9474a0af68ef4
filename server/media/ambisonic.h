/* Ambisonic sounds. Whatever its convention and order, such a sound is kept as a sound field: the
 * first order in AmbiX, which is W, Y, Z and X with SN3D's weights. */
#pragma once

#include "protocol/fault.h"

enum { FIELD_CHANNELS = 4, AMBISONIC_MAX_CHANNELS = 16 };

enum ambisonic {
    AMBISONIC_NONE, /* as a request: whatever the file's header says */
    AMBISONIC_AMBIX,
    AMBISONIC_FUMA,
    AMBISONIC_FUMA_IF_IT_FITS, /* only as a request, for a file that is named .amb */
};

/* Gives the convention in which to read `channels` channels, from the one that was `asked` for and
 * the one that their header has `stated`. */
bool ambisonic_choose(enum ambisonic asked, enum ambisonic stated, int channels,
                      enum ambisonic *chosen, struct fault *fault);

/* One of the field's channels is `gain` times a channel of the original. */
struct field_channel {
    int from;
    float gain;
};
struct field_channel ambisonic_field_channel(enum ambisonic convention, int channels, int channel);
