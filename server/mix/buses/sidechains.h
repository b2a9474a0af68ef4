/* Side chains: the level of one bus, for a compressor on another. */
#pragma once

#include "mix/buses/bus.h"

/* Has the buses that this one's compressors listen to mixed first, by `mix`, so that they are heard
 * with no delay. One that must itself wait for this bus is heard a slice late. */
void sidechains_mix_first(struct mix_bus *bus, void (*mix)(struct mix_bus *bus));

/* Notes the level of a bus's output, which is its rows times `gain`. */
void sidechain_measure(struct mix_bus *bus, float gain);
