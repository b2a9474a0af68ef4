/* The return of room acoustics: reflections and reverb on their way to a bus.
 *
 * Voices' taps add to a return's input, in ambisonics and in bands. After the voices, the return
 * merges the bands, runs its reverb, decodes both to the output's channels and adds them to its
 * bus. From there they meet that bus's effects, filter and gain, and those of the buses above. */
#pragma once

#include "mix/acoustics/state.h"

/* On the control thread. `self` must be zeroed. False when out of memory; destroy it even so. */
bool acoustics_return_init(struct acoustics_return *self, const struct mix_acoustics *acoustics,
                           struct mix_bus *bus);
void acoustics_return_destroy(struct acoustics_return *self);

void acoustics_return_tune(struct acoustics_return *self, const struct acoustics_reverb *reverb);

/* Call before adding to `input`: the first call in a slice clears it. */
void acoustics_return_open(struct acoustics_return *self);

/* Adds one slice to the bus. Once the tail has died away this costs nothing. */
void acoustics_return_mix(struct acoustics_return *self);

/* Where the reflections of a voice go. They bypass the buses from the voice's up to the return's,
 * so the voice applies the gain and the low-pass of those buses itself. */
struct acoustics_route {
    struct acoustics_return *to;
    float bypassed_gain;
    float bypassed_cutoff; /* the lowest, or 0 */
};

/* For a voice on `bus`. A scene has one return, on its root bus. */
struct acoustics_route acoustics_route_from(struct mix_acoustics *acoustics,
                                            const struct mix_bus *bus);
