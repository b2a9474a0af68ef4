/* What a simulation takes from the scene, besides its geometry. */
#pragma once

#include <stdbool.h>

#include "base/vec3.h"

struct conditions {
    vec3 listener; /* in the game's coordinates */
    vec3 up;
    float speed_of_sound;
    int order, rays;
    float guide;
    bool air, travel_time;
};

/* Whether they are the same but for where the listener is. */
static inline bool conditions_are_alike(const struct conditions *a, const struct conditions *b) {
    return a->speed_of_sound == b->speed_of_sound && a->order == b->order && a->rays == b->rays &&
           a->guide == b->guide && a->air == b->air && a->travel_time == b->travel_time;
}
