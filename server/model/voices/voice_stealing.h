/* Voice stealing. When all of a scene's `max_voices` slots are taken, the least important voice
 * loses its slot: the lowest priority, then the quietest, then the oldest.
 *
 * The voices are kept in a heap, so a steal searches nothing. Loudness also changes with no call on
 * the voice, as when the listener moves. So while a scene is nearly full its voices are reviewed in
 * turn, all of them within 50 ms. Each play reviews a few as well, until all have been reached. */
#pragma once

#include "model/scenes/scene.h"

struct voice;

/* Whether `newcomer` may take the place of `voice`, limits and lower priorities aside. One that is
 * out of earshot replaces no louder voice of its own priority or above. */
bool voice_may_replace(const struct voice *newcomer, const struct voice *voice, uint64_t now);

/* The voice to steal from first. The scene must have one. */
struct voice *voice_slots_least(struct voice_slots *slots, uint64_t now);

/* False if the newcomer must be refused. Otherwise voice_take_slot() may follow, and `victim` is
 * the voice to steal from, or NULL when a slot is free. `now` is the mixer's time. */
bool voice_slots_find(struct voice_slots *slots, const struct voice *newcomer, uint64_t now,
                      struct voice **victim);

/* Reviews as many voices as are due for the time that has passed. */
void voice_slots_poll(struct voice_slots *slots, uint64_t now, int rate);

/* Steals from as many voices as are over the new limit. */
void voice_slots_set_limit(struct voice_slots *slots, int64_t limit, uint64_t now);
