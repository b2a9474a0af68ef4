/* One scene's running simulation: from where the voices are to what the mixer needs.
 *
 * It holds what all sources share: the listener's diffuse field and tree of images, and the known
 * edges. Each run is one job on a worker. The same runs give the same results. */
#pragma once

#include "acoustics/direct.h"
#include "acoustics/field.h"

/* The reflections that a scene's voices share, by loudness. */
enum { SIMULATION_TAP_BUDGET = 1024 };

struct simulation;

/* What is remembered of a source between runs. Zeroed, it is new. */
struct source_memory {
    uint64_t generation; /* of the field; 0 if it has not been simulated */
    vec3 source, listener;
    int still_runs; /* since it or the field last changed */
    int allowance;
    float cone, floor;
    bool reflects;
    struct diffuse diffuse; /* averaged over time */
    float send_delay;

    struct detour detour;
    bool bent;
    bool unsure;           /* the last search for a detour gave up */
    uint64_t searched_in;  /* the field's generation at the last long search, */
    vec3 searched_from[2]; /* and where source and listener were */

    int key_count;
    uint64_t keys[ACOUSTICS_MAX_REFLECTIONS];
};

struct source_task {
    struct source_memory *memory;
    bool carried;    /* it is relative, and within the listener's reach */
    bool walls_only; /* count the walls, and no more */
    vec3 position;   /* in the game's coordinates */
    float loudness;  /* the gain of its reflected sound; 0 asks for the direct sound alone */
    float cone;      /* the root of its cone's mean square over all directions */
    float floor;     /* what `min_gain` leaves for walls and air to take */
    int allowance;   /* of reflections */

    /* Results, if `changed`; else the last ones still hold. `response.paths` is given, with room
     * for `allowance` + 1. */
    bool changed;
    struct acoustics_response response;
    struct direct_summary direct;
    float reflected;     /* energy at 1 kHz, relative to the direct sound at 1 m */
    float reverb_weight; /* its say in the shared reverb */
};

struct simulation_run {
    const struct world *world; /* built */
    struct conditions conditions;
    bool refine;         /* time has passed, so spend more rays */
    float others_weight; /* the `reverb_weight` of the sources that are not in this run */
    struct source_task *tasks;
    int task_count;

    bool reverb_changed;
    struct acoustics_reverb reverb;
};

/* NULL when out of memory. */
struct simulation *simulation_create(const struct octave_eq_bank *bank);
void simulation_destroy(struct simulation *simulation);

/* A task's `reverb_weight` is given as it last was. */
void simulation_run(struct simulation *simulation, struct simulation_run *run);
