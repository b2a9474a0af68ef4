/* Starting a voice and applying its properties. A voice that is not being heard changes at once.
 * A pose that is set, unlike a transform, is a jump: the gains glide, but the voice passes
 * through no position between. */
#pragma once

#include "mix/voices/voice.h"

/* Resets a reserved voice, which then waits for its start. */
void mix_voice_begin(struct mix_voice *voice, const struct voice_properties *properties,
                     const struct voice_start *start, bool has_extras);
void mix_voice_set(struct mix_voice *voice, const struct voice_properties *properties,
                   property_mask changed, float fade);
