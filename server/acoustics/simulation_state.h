/* The inside of `struct simulation`. simulation.c runs it, scenery.c keeps up what all sources
 * share, detour.c finds a source's way round, and reflected.c its reflections and reverb. */
#pragma once

#include "acoustics/diffraction.h"
#include "acoustics/echoes.h"
#include "acoustics/motions.h"
#include "acoustics/reverbs.h"
#include "acoustics/routes.h"
#include "acoustics/simulation.h"

struct simulation {
    struct octave_eq_bank bank;
    vec3 outlook_directions[OUTLOOK_RAYS];
    struct world_record record;
    struct conditions conditions; /* of the last run */
    uint64_t run_count;
    uint64_t scenery; /* rises whenever something that all sources share has changed */

    struct air *air;
    struct spaces *spaces;
    struct routes *routes;
    struct flow *flow;
    struct diffraction *diffraction;
    struct field *field;
    struct images *images;
    struct echoes echoes;
    vec3 images_origin;
    bool has_images, images_are_hasty, has_mapped;
    float home_decay; /* of the listener's space, in metres, when the field last started afresh */
    bool excludes;    /* the field leaves out the spaces where sound lingers */

    struct reverbs reverbs;
    /* The loudness-weighted mean of the near sources' decays, each of energy 1 at its loudest. */
    struct decay decay;
    int decay_reverb; /* that it was last given to */

    struct motions motions;           /* since the last run */
    struct motions recent_motions[2]; /* since the tick before this one began, and since this one */
    uint64_t recent_since, tick_run;  /* the runs with which those began */

    /* Of the run under way. */
    const struct simulation_run *run;
    vec3 listener;
    bool has_flow, field_changed;
    int edge_rays;
    float fresh_weight;
};

/* Brings all that the sources share up to date. Returns whether it has settled. */
bool simulation_survey(struct simulation *simulation);

/* Whether a hidden source's way needs another look, though its ends have not moved. */
bool simulation_way_may_change(const struct source_memory *memory, const struct motions *motions);

/* Brings a hidden source's way round up to date. */
void simulation_find_way(struct simulation *simulation, struct source_memory *memory,
                         const struct motions *motions, vec3 source);

/* Fills in a task's taps and sends, and what of them is guided onto the way round. `source` is
 * clear of any surface, and `moved` is how far it and the listener have gone since the last time.
 */
void simulation_reflect(struct simulation *simulation, struct source_task *task,
                        const struct changes *changes, struct direct *direct, vec3 source,
                        float moved);

/* After so many runs with nothing moving, a source's share of the diffuse field is left alone. */
enum { SETTLING_RUNS = 8 };

/* The most steps of a search over edges. */
enum { EDGE_SEARCH_STEPS = 400 };
