/* Changing a voice that plays. Within a batch that has a time, nothing happens before that time. */
#pragma once

#include "model/core/scheduled.h"
#include "model/voices/voice.h"

/* Its target is a layer. */
extern const struct change_class voice_change_class;

struct voice_change {
    const struct wire_voice_properties *properties;
    struct parameter_change parameters;
    float fade;
    struct beat_timing timing;
};

/* Only the keys that `change` names count. */
bool voice_set(struct voice *voice, const struct voice_change *change, struct fault *fault);

bool voice_seek(struct voice *voice, double seconds, struct beat_timing timing,
                struct fault *fault);

/* False when out of memory. Harmless for a layer that has ended. */
bool voice_modulate(struct voice *layer, struct voice_modulation modulation, float fade);
