/* Looks into the chunks of WAV and AIFF files, for what libsndfile gets wrong. Chiefly it repairs
 * the sizes that a writer could not go back to fill in, because it wrote to a pipe or was
 * killed. */
#pragma once

#include "media/input.h"

/* Patches the sizes, where they are wrong, so that they cover what the file has. */
void riff_repair(struct input *input);

/* True for a WAV that only wraps MP3 frames, which are then in `frames`. */
bool riff_wraps_mp3(const struct input *input, struct input *frames);

/* The Core Audio layout tag of an AIFF file, or 0. */
uint32_t riff_aiff_layout(const struct input *input);
