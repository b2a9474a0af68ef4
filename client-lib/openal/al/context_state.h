/* A context's own properties, and its listener's. */
#pragma once

#include "al/properties.h"

extern const struct property listener_properties[];

void context_state_init(struct context *context);

/* While updates are deferred, changes of properties wait, and then are heard together. */
ALenum context_defer(struct context *context, bool defers);

static inline bool is_distance_model(double key) {
    return key == AL_NONE ||
           (key >= AL_INVERSE_DISTANCE && key <= AL_EXPONENT_DISTANCE_CLAMPED && key == (int)key);
}
