/* A voice whose sound is a field: first-order AmbiX, fixed in the world. It goes through virtual
 * speakers of its own, as a room's reflections do (mix/acoustics/decoder.h). */
#pragma once

#include "mix/voices/voice.h"

/* On the control thread. NULL when out of memory. */
struct sound_field *sound_field_create(enum layout layout, int rate);
void sound_field_destroy(struct sound_field *field);

/* Adds one slice of the buffer, times `gain`, to the layout's channels. */
void sound_field_mix(const struct mixer *mixer, const struct voice_buffer *buffer,
                     struct gain_span gain, struct gain_span pan, float *const *outputs);
