/* A scene's acoustics, on the control thread: its geometry, and the voices that the geometry
 * affects.
 *
 * About ten times a second the requested positions of the listener and the voices are read and
 * simulated on a worker, and the results go to the mixer. A scene has no acoustics, and pays
 * nothing for them, until it is given geometry or asks for `air` or `travel_time`. */
#pragma once

#include <stdbool.h>

struct voice;

/* What the acoustics do to a voice, for voice.explain. Levels are at 1 kHz. */
struct acoustics_report {
    int walls;             /* surfaces in the straight line */
    float occlusion;       /* of the "walls" model; the rest is of the "full" one */
    float transmission_db; /* of the straight line */
    bool diffracted;       /* it comes mainly round an edge, */
    float diffraction_db;  /* with this gain in place of the straight line's */
    float air_db;
    float reflected; /* all other paths and the reverb, as a gain beside `distance_gain` */
    int reflections; /* rendered one by one */
};

/* False for a voice that geometry does not touch. */
bool acoustics_report_voice(const struct voice *voice, struct acoustics_report *report);
