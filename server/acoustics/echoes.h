/* Echoes from rough, distant faces: a cliff, a wood's edge, the far stand of a stadium.
 *
 * Their facets are too small to give image sources, and they are too far to blend into a reverb.
 * So the far hits of some rays from the listener are gathered into patches, each of which returns a
 * source's sound by Lambert's law, at its own time and from its own direction. */
#pragma once

#include "acoustics/images.h"

enum { MAX_ECHO_PATCHES = 48 };

struct echoes {
    vec3 origin; /* where the listener was */
    int count;
    struct echo_patch {
        uint64_t key;
        vec3 center, normal;
        vec3 probe; /* one of its hits, for rays to aim at */
        float strength[OCTAVES];
    } patches[MAX_ECHO_PATCHES];
};

/* `enclosure` is 0 if the listener is outdoors, to 1 indoors. */
void echoes_search(struct echoes *echoes, const struct world *world, vec3 listener, vec3 up,
                   float enclosure);

/* Writes up to `wanted` of a source's loudest echoes that bring at least `faintest` energy at
 * 1 kHz, and returns their number. */
int echoes_reflect(const struct echoes *echoes, const struct world *world, vec3 listener,
                   vec3 source, float faintest, int wanted, struct reflection *reflections);
