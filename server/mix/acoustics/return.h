/* The return of room acoustics: reflections and reverb on their way to a bus.
 *
 * Voices' taps add to a return's input, in ambisonics and in bands. After the voices, the return
 * merges the bands, runs its reverbs, decodes both to the output's channels and adds them to its
 * bus. From there they meet that bus's effects, filter and gain, and those of the buses above.
 *
 * The root bus always has a return. A bus that filters or has an insert effect borrows a spare one
 * while its voices feed it, and until its tail has died away. */
#pragma once

#include "mix/acoustics/state.h"

/* On the control thread. `self` must be zeroed. False when out of memory; destroy it even so. */
bool acoustics_return_init(struct acoustics_return *self, const struct mix_acoustics *acoustics,
                           struct mix_bus *bus);
void acoustics_return_destroy(struct acoustics_return *self);

/* Call before adding to `input`: the first call in a slice clears it. */
void acoustics_return_open(struct acoustics_return *self);

/* Adds one slice to the bus. Once the tail has died away this costs nothing. */
void acoustics_return_mix(struct acoustics_return *self);

/* Makes the return spare, and drops its tail. */
void acoustics_return_vacate(struct acoustics_return *self);

/* For a voice on `bus`, with no scales. If no return is spare, it leads to one further up. */
struct acoustics_route acoustics_route_from(struct mix_acoustics *acoustics,
                                            const struct mix_bus *bus);
