/* The types of effects and of filters, and each type's parameters. */
#pragma once

#include "al/properties.h"

struct efx_type {
    const char *name;
    ALenum key;
    const struct property *parameters; /* of a struct settings */
};

/* Each starts with the null type, and ends with a zeroed row. */
extern const struct efx_type effect_types[], filter_types[];

/* The enum of a type or of a parameter; AL_NONE for an unknown one. */
ALenum efx_named(const struct efx_type *types, const char *name);
