/* What a room does to one voice: all that the simulation hands to the mixer.
 *
 * Directions are from the listener, in world axes. Delays are in seconds. The main path's gain is
 * relative to a clear straight line; all other gains are relative to the direct sound at 1 m. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec3.h"
#include "dsp/octave_eq.h"

enum { ACOUSTICS_MAX_REFLECTIONS = 64, ACOUSTICS_MAX_PATHS = ACOUSTICS_MAX_REFLECTIONS + 1 };

/* A scene's reverbs, each for one space, and how many of them one voice may feed. */
enum { ACOUSTICS_REVERBS = 4, ACOUSTICS_MAX_SENDS = 3 };

/* Seconds between simulations, and the longest delay of any path. */
#define ACOUSTICS_INTERVAL 0.1f
#define ACOUSTICS_MAX_DELAY 5.0f

/* How much louder than is physical an attenuation curve may make the reflected sound. */
#define ACOUSTICS_MAX_BOOST 2.0f

struct acoustics_path {
    uint64_t key;   /* the same from one response to the next, so that the path glides */
    bool reflected; /* else it is the weaker of the straight and the bent path */
    float delay;
    vec3 direction;
    float gains[WIDE_BANDS];
};

struct acoustics_send {
    int reverb;
    float gains[OCTAVES], delay;
    vec3 direction; /* of length 0 from all around, to 1 from one point */
};

/* ACOUSTICS_CLEAR leaves a voice as it is. */
struct acoustics_response {
    bool provisional; /* the straight line alone: the rest is on its way */
    bool travels;     /* delays include the straight line's */

    float delay, gain;
    struct octave_eq eq;
    bool bent;      /* the main path comes round an edge, and `gain` has the voice's cone in it; */
    vec3 direction; /* it comes from here */

    int send_count;
    struct acoustics_send sends[ACOUSTICS_MAX_SENDS];

    int path_count;
    struct acoustics_path *paths;
};

#define ACOUSTICS_CLEAR ((struct acoustics_response){.gain = 1})

/* One reverb. Sends are told apart in wide bands only, so it carries their mean spectrum. */
struct acoustics_reverb {
    float t30[MATERIAL_OCTAVES];
    float band_gains[MATERIAL_OCTAVES]; /* gains; the greatest is 1 */
};

#define ACOUSTICS_UNTUNED ((struct acoustics_reverb){.band_gains = {1, 1, 1, 1, 1, 1}})

static inline bool acoustics_reverbs_equal(const struct acoustics_reverb *a,
                                           const struct acoustics_reverb *b) {
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
        if (a->t30[octave] != b->t30[octave] || a->band_gains[octave] != b->band_gains[octave])
            return false;
    return true;
}
