/* From ambisonics to the output's channels, through a few virtual speakers that are spatialized
 * as voices are. That serves every spatial mode and layout, and turning the head only changes
 * the weights. */
#pragma once

#include "mix/acoustics/state.h"
#include "mix/hearing/binaural.h"

/* On the control thread. False when out of memory; destroy the decoder even so. */
bool acoustics_decoder_init(struct acoustics_decoder *decoder, enum layout layout, int rate);
void acoustics_decoder_destroy(struct acoustics_decoder *decoder);

/* Adds one slice to `output`. */
void acoustics_decode(struct acoustics_decoder *decoder, const struct mix_acoustics *acoustics,
                      float ambisonic[][MIX_MAX_SLICE], struct binaural *binaural,
                      float *const *output);
