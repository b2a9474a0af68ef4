/* Copying a scene's or the mixer's output into the rings of its output captures (mix/command.h),
 * on the audio thread. */
#pragma once

#include "mix/core/mixer_state.h"

void output_captures_write(struct mixer *mixer, struct output_capture *captures,
                           float *const *channels);

/* Detaches the captures that are leaving, or all of them. */
void output_captures_prune(struct output_capture **captures, bool all);

void interleave(float *const *channels, int channel_count, int frames, float *out);
