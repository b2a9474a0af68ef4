/* Every effect. */
#pragma once

#include "mix/effects/effect.h"

/* Those that are keys of a bus, in the order in which it runs them: the key, and its mask bit. */
#define EFFECTS(EFFECT)                                                                            \
    EFFECT(reverb, BUS_REVERB)                                                                     \
    EFFECT(echo, BUS_ECHO)

#define DECLARE_EFFECT(name, bit) extern const struct effect_class name##_effect;
EFFECTS(DECLARE_EFFECT)
#undef DECLARE_EFFECT

/* The inserts, which run after those. */
extern const struct effect_class eq_effect, compressor_effect, drive_effect, chorus_effect,
    convolution_effect;
