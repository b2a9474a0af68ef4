/* The inside of `struct simulation`, for simulation.c and reflected.c. */
#pragma once

#include "acoustics/images.h"
#include "acoustics/simulation.h"

struct simulation {
    struct octave_eq_bank bank;
    struct field *field;
    struct images *images;
    struct diffraction *diffraction;
    uint64_t images_generation;
    vec3 images_origin;

    /* The loudness-weighted mean of the sources' decays, each of energy 1 at its loudest. */
    struct decay decay;

    /* Of the run under way. */
    const struct simulation_run *run;
    vec3 listener;
    bool field_changed;
    int steps_left;
    float fresh_weight;
};

/* Fills in a task's taps and its send. `share` is the weight of this run in the source's average of
 * the diffuse field; at 1 the average starts afresh. */
void simulation_reflect(struct simulation *simulation, struct source_task *task,
                        const struct direct *direct, float share);
