/* Making a bus. Its commands are declared in mix/command.h. */
#pragma once

#include "mix/buses/bus.h"

/* A bus that is in no tree yet, with one reference. NULL when out of memory. */
struct mix_bus *mix_bus_allocate(struct mix_scene *scene);
