/* Every effect, in the order in which a bus runs them. */
#pragma once

#include "mix/effects/effect.h"

/* Its key among a bus's properties, and that key's mask bit. */
#define EFFECTS(EFFECT)                                                                            \
    EFFECT(reverb, BUS_REVERB)                                                                     \
    EFFECT(echo, BUS_ECHO)

#define DECLARE_EFFECT(name, bit) extern const struct effect_class name##_effect;
EFFECTS(DECLARE_EFFECT)
#undef DECLARE_EFFECT
