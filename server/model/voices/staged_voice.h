/* Converts a voice's properties between the wire and the model.
 *
 * A staged voice is a whole set of properties that has been checked, with its bus and emitter
 * found, but not yet applied. Staging lets a call check every layer before it changes any. */
#pragma once

#include "model/voices/voice.h"

struct staged_voice {
    struct voice_properties properties;
    struct bus *bus;
    struct emitter *emitter;
};

/* Refuses values that are each in range, but do not fit one another or the sound, if given. */
bool voice_stage(struct staged_voice *staged, const struct wire_voice_properties *given,
                 const struct scene *scene, const struct sound *sound, struct fault *fault);

/* Changes the control half alone. */
void voice_commit(struct voice *layer, const struct staged_voice *staged);

/* A layer's properties, as voice.get shows it. */
struct wire_voice_properties voice_report(const struct voice *layer);
