/* Spread: a share of a positional voice that does not come from its point. That share goes to the
 * speakers, or straight to the ears, through its bus's diffuser (dsp/diffuser.h). */
#pragma once

#include "mix/voices/voice.h"

/* What a voice's spread is in one slice. */
struct spread_slice {
    struct gain_span gain; /* of the whole voice, for `mono` */
    const float *mono;
    float *const *point; /* `mono` as spatialized, with no gain; NULL if that is a plain pan */
    vec3 direction;

    /* Two while the voice changes its bus. */
    int bus_count;
    struct mix_bus *buses[2];
    struct gain_span shares[2];
};

/* Whether a change needs the voice's extras, and a diffuser on each bus that it may come to. */
static inline bool spread_is_asked(const struct voice_properties *properties,
                                   property_mask changed) {
    return (changed & VOICE_SPREAD && properties->spread > 0) ||
           (changed & VOICE_SIZE_SPREADS && properties->size_spreads);
}

static inline bool mix_voice_is_spread(const struct mix_voice *voice) {
    if (!voice->has_extras) return false;
    const struct spread *spread = &voice->control.extras->spread;
    return spread->asked > 0 || spread->follows_size || (spread->now > 0 && voice->audible);
}

/* Mixes the diffuse share of a buffer, and returns the gain that is left for its point. */
struct gain_span spread_mix(struct mixer *mixer, const struct voice_buffer *buffer,
                            const struct spread_slice *slice);
