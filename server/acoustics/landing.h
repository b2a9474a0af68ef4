/* Following a ray to the space in which it lands, and on through that wall to the space behind. */
#pragma once

#include "acoustics/spaces.h"

/* The map of the air with its spaces, which are ready. */
struct atlas {
    const struct air *air;
    const struct spaces *spaces;
};

struct landing {
    struct hit hit;
    vec3 point; /* just clear of the surface */
    uint32_t space;
};

/* False if the ray escapes. `home` is the space where it set out. A ray that has slipped through a
 * crack into another space is taken to have landed at home. */
bool landing_find(const struct atlas *atlas, const struct ray *ray, uint32_t home,
                  struct landing *landing);

/* Whether enough goes through a material to be worth following. */
static inline bool landing_may_pass(const struct material *material) {
    const float soundproof_db = 75;
    return material->loss[OCTAVE_1_KHZ] < soundproof_db;
}

/* Carries the ray on through the wall that it has hit, with all the wall's leaves, and gives the
 * share of its energy that passes. False if none does, or it lands in no other space. */
bool landing_behind(const struct atlas *atlas, const struct ray *ray, const struct landing *front,
                    struct landing *behind, float passed[OCTAVES]);
