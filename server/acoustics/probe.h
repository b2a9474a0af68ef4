/* One source and one listener, simulated in full with no regard for time. */
#pragma once

#include "acoustics/conditions.h"
#include "acoustics/decay.h"
#include "acoustics/images.h"
#include "acoustics/itinerary.h"
#include "acoustics/walls.h"

enum { PROBE_MAX_PATHS = 4096 };

/* Lengths and points are in the game's units and coordinates. */
struct probe {
    struct walls walls;
    struct reflection *paths; /* shortest first; the direct one has order 0 */
    int path_count;
    struct itinerary itinerary;
    vec3 way_direction;
    float t30[MATERIAL_OCTAVES], reflected_db[MATERIAL_OCTAVES];
    struct decay decay; /* of all reflected sound */
};

/* The world is built. False when out of memory. Either way, call probe_clear(). */
bool probe_run(struct probe *probe, const struct world *world, const struct conditions *conditions,
               vec3 source);
void probe_clear(struct probe *probe);
