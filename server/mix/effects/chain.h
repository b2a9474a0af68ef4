/* A bus's reverb and echo, which run in order on each slice, before its inserts (insert_rack.h).
 *
 * Each effect of table.h has the slot of its line there, which stays empty until the effect is
 * first turned on. A bus has two chains: the control thread's owns the effects, and commands
 * carry copies of it to the audio thread's. */
#pragma once

#include "mix/effects/effect.h"

enum { EFFECT_CHAIN_SLOTS = 16 };

struct effect_chain {
    int length; /* the slots from here on are empty */
    struct effect *slots[EFFECT_CHAIN_SLOTS];
};

/* ---- The control thread ---- */

/* Creates those of the `wanted` effects (BUS_* bits) that are missing. False when out of memory. */
bool effect_chain_provide(struct effect_chain *chain, const struct mixer_options *options,
                          const struct bus_properties *properties, property_mask wanted);
void effect_chain_destroy(struct effect_chain *chain);

/* ---- The audio thread ---- */

/* Adds the effects of `provided` that the chain lacks. None is removed: a scheduled command may
 * carry an older copy. `sounding` is whether the bus gave output in the last slice. */
void effect_chain_install(struct effect_chain *chain, const struct effect_chain *provided,
                          bool sounding);
void effect_chain_set(struct effect_chain *chain, const struct bus_properties *properties,
                      property_mask changed, struct effect_glide glide);

void effect_chain_drop_held(struct effect_chain *chain);

/* Returns false if the slice is silent afterwards. */
bool effect_chain_process(struct effect_chain *chain, struct effect_slice slice);
