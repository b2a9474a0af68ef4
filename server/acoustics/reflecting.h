/* What reflected.c, estimates.c and sends.c share while they work out one source. */
#pragma once

#include "acoustics/simulation_state.h"

struct reflecting {
    struct simulation *simulation;
    struct source_task *task;
    struct direct *direct;
    vec3 source;
    bool is_fresh; /* no average is carried on */

    float tapped[OCTAVES]; /* the energy of the image sources that have a tap, */
    bool is_complete;      /* and whether those are all there are */
    float total[OCTAVES];  /* of all its taps and sends */

    bool is_at_home;
    struct arrival heard[FLOW_PARTS];
    struct bound_send {
        float energy[OCTAVES];
        vec3 flow;
        float onset, weight; /* metres, times the energy of all octaves; and that energy */
    } sends[ACOUSTICS_REVERBS];
};

static inline float sum_of(const float energy[OCTAVES]) {
    float total = 0;
    for (int octave = 0; octave < OCTAVES; octave++) total += energy[octave];
    return total;
}

/* 0 at range[0] dB, to 1 at range[1]. */
static inline float fall(float energy, const float range[2]) {
    return clampf((10 * log10f(energy + 1e-20f) - range[0]) / (range[1] - range[0]), 0, 1);
}

/* Fills in `heard`, and brings the source's share of the diffuse field up to date. */
void reflecting_estimate(struct reflecting *reflecting, const struct changes *changes,
                         bool is_still);

/* Fills in the response's sends. `reverberant` is the diffuse field's energy, less the echoes. */
void reflecting_send(struct reflecting *reflecting, const float reverberant[OCTAVES]);
