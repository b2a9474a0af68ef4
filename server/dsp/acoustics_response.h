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

/* ACOUSTICS_CLEAR leaves a voice as it is. */
struct acoustics_response {
    bool provisional; /* the straight line alone: the rest is on its way */
    bool travels;     /* delays include the straight line's */

    float delay, gain;
    struct octave_eq eq;
    bool bent;      /* the main path comes round an edge, */
    vec3 direction; /* from here */

    float send[OCTAVES], send_delay; /* to the reverb */
    vec3 send_direction;             /* of length 0 from all around, to 1 from one point */

    int path_count;
    struct acoustics_path *paths;
};

#define ACOUSTICS_CLEAR ((struct acoustics_response){.gain = 1})

/* The shared reverb. Sends are told apart in wide bands only, so it carries their mean spectrum. */
struct acoustics_reverb {
    float t30[MATERIAL_OCTAVES];
    float band_gains[MATERIAL_OCTAVES]; /* gains; the greatest is 1 */
};
