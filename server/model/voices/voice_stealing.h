/* Voice stealing. When all of a scene's `max_voices` slots are taken, the least important voice
 * loses its slot: the lowest priority, then the quietest, then the oldest. */
#pragma once

#include "model/scenes/scene.h"

struct voice;

/* False if a new voice of this priority must be refused. Otherwise `victim` is the voice to steal
 * from, or NULL when a slot is free. Nothing changes. `now` is the mixer's time. */
bool voice_slots_find(struct voice_slots *slots, int32_t priority, uint64_t now,
                      struct voice **victim);

/* Steals from as many voices as are over the new limit. */
void voice_slots_set_limit(struct voice_slots *slots, int64_t limit, uint64_t now);
