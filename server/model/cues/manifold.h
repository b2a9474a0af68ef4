/* A contact manifold: all the contact points of one pair of bodies in one physics step, reduced by
 * their materials' rule to at most one impact and one slide. */
#pragma once

#include "model/cues/contacts.h"
#include "model/cues/cues.h"

struct manifold {
    uint64_t bodies[2]; /* the lower first */

    struct cue *impact; /* NULL for none; else that of the hardest point */
    float impulse, impact_volume;
    vec3 impact_position;

    struct cue *slide; /* NULL for none; else that of the fastest point */
    float speed, slide_volume, slide_pitch;
    vec3 slide_position; /* the middle of the points that slide */
    int sliding_points;
};

/* Fills `manifolds`, which has space for `count`, in the order of their bodies. Returns how
 * many. */
size_t manifolds_gather(const struct scene *scene, const struct contact *points, size_t count,
                        struct manifold *manifolds);

int bodies_compare(const uint64_t a[2], const uint64_t b[2]);
