/* A change of a bus's `effects` list, as a part of the command that sets the bus or the scene. */
#pragma once

#include "mix/buses/bus.h"

/* Zeroed, it changes nothing. */
struct insert_change {
    struct mix_bus *bus;
    struct insert_chain *chain; /* until the audio thread takes it */
    bool waits;                 /* for a time */
};

/* False when out of memory. */
bool insert_change_prepare(struct insert_change *change, struct mix_bus *bus, struct inserts list,
                           uint64_t at);

/* As its command is sent, applied and finished. */
void insert_change_send(struct insert_change *change, uint64_t at);
void insert_change_apply(struct insert_change *change, float fade);
void insert_change_finish(struct insert_change *change);
