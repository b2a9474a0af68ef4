/* Making a bus. Its commands are declared in mix/command.h. */
#pragma once

#include "mix/buses/bus.h"

/* A bus that is in no tree yet, with one reference. NULL when out of memory. */
struct mix_bus *mix_bus_allocate(struct mix_scene *scene);

/* For a voice with a spread, which may come to any bus. False when out of memory. */
bool mix_buses_provide_diffusers(struct mix_scene *scene);

/* For a bus that is to filter, and so takes its voices' room sound itself. False when out of
 * memory. */
bool mix_bus_provide_return(struct mix_bus *bus);
