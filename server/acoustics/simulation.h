/* One scene's running simulation: from where the voices are to what the mixer needs.
 *
 * It holds what all sources share: the map of the air with its spaces, routes and flow, and the
 * listener's diffuse field, images and echoes. Each run is one job on a worker. Its work is counted
 * in rays, never in time, so the same runs give the same results. */
#pragma once

#include "acoustics/cone.h"
#include "acoustics/direct.h"
#include "acoustics/field.h"
#include "acoustics/outlook.h"
#include "acoustics/way.h"

/* The reflections that a scene's voices share, by loudness. */
enum { SIMULATION_TAP_BUDGET = 1024 };

struct simulation;

/* All that a source's results depend on, besides the scene. It has no padding, so two can be
 * compared as bytes. */
struct source_inputs {
    vec3 position;     /* in the game's coordinates: the point that is nearest to the listener */
    struct bounds box; /* that it fills */
    struct cone cone;
    float loudness;       /* the gain of its reflected sound; 0 asks for the direct sound alone */
    float reflected_gain; /* what its curve gives that sound, over what it gives the main path */
    float floor;          /* what `min_gain` leaves for walls and air to take */
    int32_t allowance;    /* of reflections */
    int32_t carried;      /* it is relative, and within the listener's reach */
    int32_t walls_only;   /* count the walls, and no more */
};

/* Loudness alone changes nothing that the mixer is told. */
static inline bool source_inputs_are_alike(const struct source_inputs *old,
                                           struct source_inputs new) {
    if ((old->loudness > 0) == (new.loudness > 0)) new.loudness = old->loudness;
    return !memcmp((const char *)old, (const char *)&new, sizeof new);
}

/* What is remembered of a source between runs. Zeroed, it is new. */
struct source_memory {
    uint64_t run;     /* the last that it was in */
    uint64_t scenery; /* the simulation's, when it was last simulated */
    struct source_inputs inputs;
    vec3 source, listener;
    bool is_hidden, bent;

    struct way way;
    bool is_searching;     /* the last search for a way ran out of rays */
    bool is_shut_off;      /* a whole search has found none */
    vec3 searched_from[2]; /* where source and listener were at the last search */
    float route_excess;    /* of the route's length over the way's, when that was made */

    uint64_t generation;    /* of the field; 0 if `diffuse` is not kept up */
    int still_runs;         /* since it or the field last changed */
    struct diffuse diffuse; /* averaged over time */
    struct outlook outlook;
    float trust, apartness;
    float onsets[ACOUSTICS_REVERBS];  /* of its sends */
    float demands[ACOUSTICS_REVERBS]; /* the energy that it sends */
    float decay_weight;               /* its say in the decay of the listener's space */

    int key_count;
    uint64_t keys[ACOUSTICS_MAX_REFLECTIONS];
};

struct source_task {
    struct source_memory *memory;
    struct source_inputs inputs;

    /* Results, if `changed`; else the last ones still hold. `response.paths` is given, with room
     * for the allowance + 1. */
    bool changed;
    struct acoustics_response response;
    struct direct_summary direct;
    float reflected; /* energy at 1 kHz, relative to the direct sound at 1 m */

    bool is_settled; /* another run, with nothing changed, would give nothing new */
};

struct simulation_run {
    const struct world *world; /* built */
    struct conditions conditions;
    bool refine;         /* time has passed, so spend more rays */
    bool is_patient;     /* nothing is heard until the run ends, so it may take longer */
    float others_weight; /* the `decay_weight` of the sources that are not in this run */
    struct source_task *tasks;
    int task_count;

    bool is_settled;
    bool has_reverbs; /* false if all its sources only count walls */
    struct acoustics_reverb reverbs[ACOUSTICS_REVERBS];
};

/* NULL when out of memory. */
struct simulation *simulation_create(const struct octave_eq_bank *bank);
void simulation_destroy(struct simulation *simulation);

void simulation_run(struct simulation *simulation, struct simulation_run *run);
