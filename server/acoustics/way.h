/* A way round: the taut string from the listener to a hidden source.
 *
 * It begins as a route through the air's cells, and is pulled taut one bend at a time: a bend that
 * is slack is dropped, and any other is wrapped onto the edge that holds it and slid along that.
 * Rays check each step, so the way stays clear in untidy geometry. As its ends move it is kept taut
 * in the same way, which costs a few rays and lets its length and direction change smoothly. */
#pragma once

#include "acoustics/changes.h"

enum { WAY_MAX_BENDS = 48 };

struct cell;

struct way_bend {
    vec3 point;
    vec3 clearance;    /* from there to where a ray can pass */
    vec3 start, along; /* of its edge */
    float length;      /* of the edge; 0 if the bend is on none yet */
};

struct way {
    int count; /* 0 when there is no way round */
    vec3 listener, source;
    float length;
    struct way_bend bends[WAY_MAX_BENDS]; /* from the listener on */
};

/* Makes the way between its ends from the route that has reached the source's cell. `effort` is the
 * number of times that all of it is pulled. */
void way_from_route(struct way *way, const struct world *world, const struct cell *cell,
                    int effort);

/* Moves its ends. The way is lost if a change or a leap has cut it. */
void way_follow(struct way *way, const struct world *world, const struct changes *changes,
                vec3 listener, vec3 source);

bool way_is_touched(const struct way *way, const struct changes *changes);
void way_measure(struct way *way);

/* From the listener to the first bend. With `berth` up to 1, it passes the edge as a walker would.
 */
vec3 way_direction(const struct way *way, float berth);
