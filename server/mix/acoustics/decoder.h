/* From ambisonics to the output's channels, through a few virtual speakers that are spatialized
 * as voices are. That serves every spatial mode and layout, and turning the head only changes
 * the weights. */
#pragma once

#include "mix/acoustics/state.h"
#include "mix/hearing/binaural.h"

/* On the control thread. False when out of memory; destroy the decoder even so. */
bool acoustics_decoder_init(struct acoustics_decoder *decoder, enum layout layout, int rate);
void acoustics_decoder_destroy(struct acoustics_decoder *decoder);

/* One slice of first-order ambisonics, and who hears it. */
struct ambisonic_slice {
    const float *channels[AMBISONIC_CHANNELS];
    struct acoustics_axes axes; /* the listener's, along those of the last three channels */
    float gain_from, gain_to;
    bool carries_on; /* from the slice before */
    int frames;
    enum layout layout;
    const struct blend_kernels *blend;
};

/* Adds the slice to `output`. */
void acoustics_decode_slice(struct acoustics_decoder *decoder, const struct ambisonic_slice *slice,
                            struct binaural *binaural, float *const *output);

/* The same for a return, which is in the world's axes. */
void acoustics_decode(struct acoustics_decoder *decoder, const struct mix_acoustics *acoustics,
                      float ambisonic[][MIX_MAX_SLICE], struct binaural *binaural,
                      float *const *output);
