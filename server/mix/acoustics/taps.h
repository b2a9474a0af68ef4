/* Reading a voice's taps. A tap is one path of its sound: a delay into the voice's line, and
 * gains. */
#pragma once

#include "mix/acoustics/state.h"

/* Moves every glide on, and drops the taps that have faded out. */
void acoustics_taps_advance(struct acoustics_voice *voice, int frames);

/* These read the taps for this slice and move them on: the main path in place, and then the rest
 * into the returns of the voice's routes. */
void acoustics_taps_render_main(struct acoustics_voice *voice, float *mono);
void acoustics_taps_render_rest(struct acoustics_voice *voice, float peak);

/* Many voices' lines do not fit in the cache: this starts to fetch what the taps will read. */
void acoustics_taps_prefetch(const struct acoustics_voice *voice);
