/* Lists of taps (struct output_capture), on the audio thread. */
#pragma once

#include "mix/state.h"

void output_captures_write(struct mixer *mixer, struct output_capture *captures,
                           float *const *channels);

/* Lets go of those that are leaving, or of all. */
void output_captures_prune(struct output_capture **captures, bool all);

void interleave(float *const *channels, int channel_count, int frames, float *out);
