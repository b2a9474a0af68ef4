/* An auxiliary effect slot is a bus, which gives only what its effect makes of the sends. */
#pragma once

#include "state/objects.h"

struct bus_name {
    char text[16];
};

struct bus_name bus_name_of(ALuint slot);

static inline bool effect_is_reverb(const struct settings *effect) {
    return effect->type == AL_EFFECT_REVERB || effect->type == AL_EFFECT_EAXREVERB;
}

/* False if the daemon cannot take it now. */
bool bus_update(pinna_client *client, struct slot *slot);
void bus_free(pinna_client *client, const struct slot *slot);
