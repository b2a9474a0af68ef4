/* A voice's `sends`. They are kept apart from its other properties, so that a voice with none pays
 * only for a pointer. Each function takes the sends of `given`, and no other key. */
#pragma once

#include "model/voices/voice.h"

/* Fails if a send names a bus that is not there. */
bool voice_sends_check(const struct scene *scene, const struct wire_voice_properties *given,
                       struct fault *fault);

/* Tells the mixer, and makes room for voice_sends_keep(). False when out of memory. */
bool voice_sends_tell(struct voice *layer, const struct wire_voice_properties *given, float fade,
                      struct beat_timing timing);

/* For when the change takes effect. */
void voice_sends_keep(struct voice *layer, const struct wire_voice_properties *given);

/* Points the report at the layer's sends, less those whose buses have been freed. */
void voice_sends_report(const struct voice *layer, struct wire_voice_properties *report);
