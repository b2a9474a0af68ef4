/* A spread: where the sound goes that leaves one space's walls, or the listener.
 *
 * It is sampled by chains of rays. At each hit, what the surface scatters stays in that space and
 * what it mirrors goes on, so sound is beamed along corridors and through doors as it should be.
 * The chains are kept: when a mesh moves, only those that it meets are traced again. */
#pragma once

#include "acoustics/landing.h"

/* The energy that one unit leaves in a space, to be scattered from its walls. */
struct transfer {
    uint32_t space;
    float open[OCTAVES], through[OCTAVES]; /* by air, and through a wall */
    vec3 open_flow, through_flow;          /* the first rays' directions, by energy at 1 kHz */
};

struct spread {
    uint32_t home;     /* its space */
    bool is_listeners; /* its chains set out from `listener`, not from the walls */
    vec3 listener;
    bool absorbs_in_air;

    int chain_count;
    struct chain *chains;
    struct bounds *chain_bounds, bounds; /* `bounds` holds all that its chains have ever been */

    /* What the chains add up to. */
    struct tally *tally;
    int transfer_count;
    struct transfer *transfers;
    float stays[OCTAVES]; /* the share that is left at home */
    float area;           /* of the walls */
    float radiance;       /* the energy in the space, for each unit scattered from its walls */
    float kept;           /* the share of what strikes its walls that they reflect */
    float free_path, escapes;
    float decay_meters[OCTAVES]; /* that sound travels while it falls by 60 dB */
};

/* Gives it so many chains, and traces the new ones. False when out of memory. */
bool spread_grow(struct spread *spread, const struct atlas *atlas, int chain_count);
void spread_clear(struct spread *spread);

/* Traces `count` chains again, from the one at `first` on. */
void spread_retrace(struct spread *spread, const struct atlas *atlas, int first, int count);

/* What may have put chains out of date. */
struct staleness {
    const struct changes *changes;
    bool spaces_ended, window_moved;
};

/* Traces again the chains that are out of date. Returns whether there were any. */
bool spread_mend(struct spread *spread, const struct atlas *atlas,
                 const struct staleness *staleness);
