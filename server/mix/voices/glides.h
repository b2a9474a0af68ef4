/* Fades of a voice's values that are read once a slice: its filter, occlusion and reverb send, and
 * what shapes its gain by distance and angle. They stand still while the voice is paused or waits,
 * as a fade of its volume does. */
#pragma once

#include "mix/voices/voice.h"

/* Whether a change needs the voice's extras. */
bool glides_are_asked(const struct voice_properties *properties, property_mask changed, float fade);

/* Applies the part of a change that can glide, over `frames` or with 0 at once, and the other
 * properties that the spatial kernel reads. */
void glides_set(struct mix_voice *voice, const struct voice_properties *properties,
                property_mask changed, uint32_t frames);

/* Moves a `gliding` voice on by one slice. */
void glides_advance(struct mix_voice *voice);

/* Ends, where they stand, the glides that make a voice with extras louder. */
void glides_halt_rising(struct mix_voice *voice);
