/* For a probe: the way from a source to the listener, and the spaces and openings along it. It is
 * found on a map of its own, so that probing changes nothing that is heard. */
#pragma once

#include "acoustics/conditions.h"
#include "acoustics/way.h"

enum { ITINERARY_MAX_SPACES = 64 };

struct itinerary {
    struct way way; /* no bends if the source is in view, or there is no way round */

    /* From the source on. Opening i leads from space i to the next. */
    int space_count;
    struct visited_space {
        struct bounds bounds;
        float volume;
        float t30[MATERIAL_OCTAVES];
    } spaces[ITINERARY_MAX_SPACES];
    struct opening {
        struct bounds bounds;
        float area; /* 0 if a wall parts the two */
    } openings[ITINERARY_MAX_SPACES - 1];
};

/* In the world's coordinates. False when out of memory. */
bool itinerary_find(struct itinerary *itinerary, const struct world *world,
                    const struct conditions *conditions, vec3 source, vec3 listener,
                    bool is_hidden);
