/* The direct sound: through the walls in the straight line, and round them.
 *
 * The louder of the two ways is the voice's main path, and the other one more tap. */
#pragma once

#include "acoustics/conditions.h"
#include "acoustics/walls.h"
#include "dsp/acoustics_response.h"

/* One source's direct sound, in a world's coordinates. */
struct direct {
    vec3 source, listener;
    struct walls walls;
    float exposure; /* the share of a large source that the walls do not hide */
    bool was_bent;
    float floor; /* the least gain of the main path, in every octave */

    /* The way round, if its length is not 0. */
    float way_length;
    vec3 way_direction;
    float way_cone; /* the source's gain along it */

    float guide;           /* the share of all other sound that comes by the way round instead */
    float guided[OCTAVES]; /* the reflected energy that does, relative to a clear straight line */
};

/* The same in figures, as energies at 1 kHz relative to a clear straight line. */
struct direct_summary {
    int walls;
    bool bent;
    float through, round, air;
};

/* Finds what hides a source that fills a box. `direct->source` is the box's nearest point, and is
 * moved to a hidden one if need be. */
void direct_find_walls(struct direct *direct, const struct world *world, const struct bounds *box);

/* The delay at which sound that has come `length` metres is heard. */
float direct_delay(const struct direct *direct, const struct conditions *conditions, float length);

/* Fills in the response's main path, and adds to its paths if both ways carry sound. */
struct direct_summary direct_respond(const struct direct *direct,
                                     const struct conditions *conditions,
                                     const struct octave_eq_bank *bank,
                                     struct acoustics_response *response);

/* Adds a path of `length` with this energy, before its spreading. */
void response_add_path(struct acoustics_response *response, struct acoustics_path path,
                       float length, const float energy[OCTAVES]);
