/* What muffles a voice: its own low-pass, and occlusion, which is a second low-pass and a gain. */
#pragma once

#include "mix/voices/voice.h"

/* `which` is FILTER_LOWPASS or FILTER_OCCLUSION. A cutoff of 0 is no filter. */
void mix_voice_set_cutoff(struct mix_voice *voice, int which, float cutoff);

/* Combines the voice's own occlusion with its emitter's and that of walls. */
void mix_voice_refresh_occlusion(struct mix_voice *voice);
void mix_voice_set_walls(struct mix_voice *voice, float occlusion);
