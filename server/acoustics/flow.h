/* How energy flows between the spaces, through openings and walls.
 *
 * Sound takes the same ways in both directions, so the flow is worked out once, from the listener,
 * and tells how loud a source would be in each space. It has two parts. The near part has come by
 * air alone, and through no space that rings much longer than the listener's. The far part is the
 * rest. Each is heard with the decay of the slowest space on its way. */
#pragma once

#include "acoustics/conditions.h"
#include "acoustics/spread.h"

enum flow_part { FLOW_NEAR, FLOW_FAR, FLOW_PARTS };

/* What the listener hears of a source. Energies are relative to the direct sound at 1 m. */
struct arrival {
    float energy[OCTAVES];
    vec3 flow;     /* where it arrives from, times the share at 1 kHz that does so directly */
    uint32_t ring; /* the slowest space on its way but the listener's, or NO_SPACE */
};

struct flow;

/* NULL when out of memory. */
struct flow *flow_create(void);
void flow_destroy(struct flow *flow);

/* Forgets everything: for when the spaces cannot be kept up to date. */
void flow_clear(struct flow *flow);

/* Brings it up to date, for spaces that are ready, with the rays that the air has left. Only with
 * `refine` does it catch up with a listener who has moved a little. Returns whether it changed. */
bool flow_update(struct flow *flow, struct air *air, const struct spaces *spaces,
                 const struct changes *changes, const struct conditions *conditions, vec3 listener,
                 bool refine);

/* Whether further updates, with nothing moving, would leave it as it is. */
bool flow_is_settled(const struct flow *flow);

/* The listener's space. NO_SPACE if it is in none. */
uint32_t flow_home(const struct flow *flow);

/* The parts of a source that is anywhere in a space; NULL if nothing is heard from there. */
const struct arrival *flow_from(const struct flow *flow, uint32_t space);

/* The spread of a space that the flow has reached, or NULL. */
const struct spread *flow_spread(const struct flow *flow, uint32_t space);

/* The metres that sound travels in a space's whole room while it falls by 60 dB. */
void flow_room_decay(const struct flow *flow, const struct spread *spread, float meters[OCTAVES]);

/* Whether a space rings much longer than the listener's, and whether any that is heard does. */
bool flow_lingers_in(const struct flow *flow, uint32_t space);
bool flow_lingers_anywhere(const struct flow *flow);

/* Samples one space. False when out of memory; either way, call spread_clear(). */
bool flow_sample_space(struct spread *spread, const struct atlas *atlas, const struct space *space,
                       bool absorbs_in_air);
