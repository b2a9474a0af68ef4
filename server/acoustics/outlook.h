/* A source's outlook: the spaces that it shines on, by air and through one wall.
 *
 * A source in a doorway is in both rooms, and one outdoors is partly in the house whose door it
 * stands at. A few rays tell. They are kept while the source stays where it is. */
#pragma once

#include "acoustics/flow.h"

enum { OUTLOOK_RAYS = 48 };

/* Metres within which a mesh that moves may change an outlook. */
#define OUTLOOK_REACH 30.0f

/* Zeroed, it has not looked yet. */
struct outlook {
    bool has_looked;
    vec3 origin;
    uint32_t home, window, shifts;
    struct sight {
        uint32_t space, behind;
        float reach;              /* metres, to the last surface that it met */
        uint16_t passed[OCTAVES]; /* to `behind`: the upper halves of floats */
    } sights[OUTLOOK_RAYS];
};

/* Casts again the rays that are out of date, and returns whether any was. `directions` are spread
 * evenly, and are always the same. `home` is the source's space.
 */
bool outlook_update(struct outlook *outlook, const struct atlas *atlas,
                    const vec3 directions[OUTLOOK_RAYS], const struct changes *changes, vec3 source,
                    uint32_t home);

/* What the listener hears of the source. */
void outlook_hear(const struct outlook *outlook, const struct flow *flow,
                  struct arrival heard[FLOW_PARTS]);
