/* Which speakers a sound comes from. Each function fills one gain for each channel of the layout.
 *
 * A direction is in the listener's frame, whatever the scene's handedness: +x right, +y up, -z
 * ahead. Its length, at most 1, says how much of its effect is heard: 0 is the centre. */
#pragma once

#include <stdint.h>

#include "base/layout.h"
#include "base/vec3.h"

/* The channel of the layout that carries the LFE, or -1. */
int speakers_lfe_channel(enum layout layout);

/* The unit direction of a channel's speaker; zero for the LFE. */
vec3 speakers_direction(enum layout layout, int channel);

/* For a positional voice. The squares of the gains add up to 1. */
void speakers_pan(enum layout layout, vec3 direction, float gains[LAYOUT_MAX_CHANNELS]);

/* For channel `channel` of a sound of 1 to 8 `channels` that is not positional, with a `pan` from
 * -1 to 1: constant power across the front pair for mono, else a balance that is 1 in the centre.
 * Speakers that the layout lacks are mixed down. A sound's channels are in WAV order:
 *   3: FL FR FC    4: FL FR BL BR    5: FL FR FC BL BR    6: FL FR FC LFE BL BR
 *   7: FL FR FC LFE BC SL SR         8: FL FR FC LFE BL BR SL SR */
void speakers_map(enum layout layout, int channels, int channel, float pan,
                  float gains[LAYOUT_MAX_CHANNELS]);

/* The same for a sound that names its speakers in a WAV channel mask; 0 means the usual ones. */
void speakers_map_masked(enum layout layout, int channels, uint32_t mask, int channel, float pan,
                         float gains[LAYOUT_MAX_CHANNELS]);
