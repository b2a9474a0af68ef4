/* A chain: one ray of a spread (spread.h), with the mirrored rays that follow it. */
#pragma once

#include "acoustics/spread.h"

enum { CHAIN_HITS = 5 };

struct deposit {
    uint32_t space;
    float energy[OCTAVES];
};

struct chain {
    int count;                   /* of its rays */
    bool escapes;                /* the last one does */
    bool stays_in_room;          /* the first one does */
    vec3 points[CHAIN_HITS + 1]; /* where each sets out, and where the last ends */
    vec3 behind[CHAIN_HITS];     /* where it lands if it goes through, else its own end */
    float slant;                 /* the area of the wall at its start, for each blocked link */
    float incident[OCTAVES];     /* summed over its rays */
    struct deposit on[CHAIN_HITS], through[CHAIN_HITS];
};

/* Traces the spread's chain of that index, and notes its bounds. */
void chain_trace(struct spread *spread, const struct atlas *atlas, int index);
