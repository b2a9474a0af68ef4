/* A scene's places for voices: there are `max_voices` of them.
 *
 * A voice holds its place from the call that plays it, and gives it up when it ends or is told to
 * stop at once. When all are taken, the least important voice loses its place: the lowest priority,
 * then the quietest, then the oldest. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"

struct voice;

struct voice_slots {
    struct link voices; /* of first layers, oldest first */
    int64_t taken, limit;
};

void voice_slots_init(struct voice_slots *slots, int64_t limit);

/* False if a new voice of this priority must be refused. Otherwise `victim` is the voice to steal
 * from, or NULL when a place is free. Nothing changes. `now` is the engine's time. */
bool voice_slots_find(struct voice_slots *slots, int32_t priority, uint64_t now,
                      struct voice **victim);

void voice_slots_take(struct voice_slots *slots, struct voice *voice);

/* Harmless for a voice that holds none. */
void voice_slots_leave(struct voice_slots *slots, struct voice *voice);

/* Steals from as many voices as are over the new limit. */
void voice_slots_set_limit(struct voice_slots *slots, int64_t limit, uint64_t now);
