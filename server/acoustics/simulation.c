#include "acoustics/simulation.h"

#include <stdlib.h>

#include "acoustics/rays.h"
#include "acoustics/simulation_state.h"

enum {
    IMAGE_CAPACITY = 1024,
    IMAGE_RAYS = 2048,
    PROMINENT = 24,
    SIMPLE_MESH_FACETS = 1024,
    SETTLING_RUNS = 8,   /* after so many with nothing moving, a source is left alone */
    QUICK_STEPS = 12,    /* of each search for a detour */
    LONG_STEPS = 1500,   /* of one that may take longer, */
    STEPS_IN_RUN = 3000, /* while the run has any of these left */
};
/* Metres moved before the tree of images is grown anew, and before another long search. */
static const float IMAGES_HOLD = 0.4f, SEARCH_HOLDS = 1;
/* Metres moved between runs, after which the last results say nothing. */
static const float LEAP = 2.5f;
/* The share of a new estimate of the diffuse field in a moving source's average. */
static const float AVERAGING = 0.35f;
static const float FAINTEST_TINT = 0.01f;

struct simulation *simulation_create(const struct octave_eq_bank *bank) {
    struct simulation *simulation = malloc(sizeof *simulation);
    if (!simulation) return NULL;
    *simulation = (struct simulation){.bank = *bank,
                                      .field = field_create(),
                                      .images = images_create(IMAGE_CAPACITY),
                                      .diffraction = diffraction_create(LONG_STEPS)};
    if (simulation->field && simulation->images && simulation->diffraction) return simulation;
    simulation_destroy(simulation);
    return NULL;
}

void simulation_destroy(struct simulation *simulation) {
    if (!simulation) return;
    field_destroy(simulation->field);
    images_destroy(simulation->images);
    diffraction_destroy(simulation->diffraction);
    free(simulation);
}

static void update_images(struct simulation *simulation) {
    uint64_t generation = field_generation(simulation->field);
    if (simulation->images_generation == generation &&
        vec3_distance(simulation->listener, simulation->images_origin) < IMAGES_HOLD) {
        images_move(simulation->images, simulation->listener);
        return;
    }
    struct image_search search = {.order = simulation->run->conditions.order,
                                  .rays = IMAGE_RAYS,
                                  .least_area = RAYS_LEAST_MIRROR,
                                  .exhaustive_order = 1,
                                  .prominent = PROMINENT,
                                  .most_facets = SIMPLE_MESH_FACETS};
    images_search(simulation->images, simulation->run->world, simulation->listener, &search);
    simulation->images_generation = generation;
    simulation->images_origin = simulation->listener;
}

/* A quick search keeps a known way up to date. A long one finds a way through several rooms, or
 * shows that there is none, and is then not repeated until something has changed. */
static void find_detour(struct simulation *simulation, struct source_memory *memory, vec3 source) {
    uint64_t generation = field_generation(simulation->field);
    float moved = vec3_distance(source, memory->searched_from[0]) +
                  vec3_distance(simulation->listener, memory->searched_from[1]);
    bool is_due = memory->searched_in != generation || moved > SEARCH_HOLDS;
    bool is_long = is_due && simulation->steps_left > 0;
    bool had_way = memory->detour.bend_count;
    int steps = is_long ? LONG_STEPS : QUICK_STEPS;
    int taken = diffraction_search(simulation->diffraction, source, simulation->listener, steps,
                                   &memory->detour);
    if (!is_long && had_way && !memory->detour.bend_count && taken == steps) {
        memory->searched_in = 0;
        is_due = true;
        is_long = simulation->steps_left > 0;
        if (is_long)
            taken = diffraction_search(simulation->diffraction, source, simulation->listener,
                                       LONG_STEPS, &memory->detour);
    }
    memory->unsure = is_due && !is_long && taken == steps;
    if (!is_long) return;
    simulation->steps_left -= MAX(taken - QUICK_STEPS, 0);
    memory->searched_in = generation;
    memory->searched_from[0] = source, memory->searched_from[1] = simulation->listener;
}

/* A voice that the listener carries stays on the listener's side of any wall or floor. */
static vec3 place_source(const struct simulation_run *run, const struct source_task *task) {
    const struct world *world = run->world;
    vec3 source = world_point(world, task->position);
    vec3 listener = world_point(world, run->conditions.listener);
    struct hit hit;
    if (!task->carried || !walls_between(world, source, listener, true).count ||
        !world_hit_between(world, world_lift(world, listener, listener, run->conditions.up), source,
                           &hit))
        return source;
    return vec3_lerp(listener, source, 0.99f * hit.distance / vec3_distance(listener, source));
}

/* Whether anything has changed lately that the source's results depend on. */
static bool needs_simulating(const struct simulation *simulation, struct source_task *task,
                             vec3 source) {
    struct source_memory *memory = task->memory;
    bool is_still = memory->generation == field_generation(simulation->field) &&
                    !simulation->field_changed && !memory->unsure &&
                    vec3_distance(source, memory->source) == 0 &&
                    vec3_distance(simulation->listener, memory->listener) == 0 &&
                    (task->loudness > 0) == memory->reflects;
    memory->still_runs = is_still ? MIN(memory->still_runs + 1, SETTLING_RUNS) : 0;
    return memory->still_runs < SETTLING_RUNS || task->allowance != memory->allowance ||
           task->cone != memory->cone || task->floor != memory->floor;
}

/* The share of a new estimate of the diffuse field in the source's average. Once all is at rest, a
 * plain mean begins, so that nothing is left of how things were. */
static float averaging_share(const struct simulation *simulation,
                             const struct source_memory *memory, vec3 source) {
    float moved = vec3_distance(source, memory->source) +
                  vec3_distance(simulation->listener, memory->listener);
    if (!memory->reflects || moved > LEAP) return 1;
    return memory->still_runs ? 1.0f / memory->still_runs : AVERAGING;
}

static void simulate(struct simulation *simulation, struct source_task *task) {
    const struct simulation_run *run = simulation->run;
    struct source_memory *memory = task->memory;
    vec3 source = place_source(run, task);
    task->changed = needs_simulating(simulation, task, source);
    if (!task->changed) return;

    struct direct direct = {.source = source,
                            .listener = world_point(run->world, run->conditions.listener),
                            .detour = &memory->detour,
                            .was_bent = memory->bent,
                            .floor = task->floor};
    direct.walls = walls_between(run->world, source, direct.listener, true);
    vec3 lifted = world_lift(run->world, source, simulation->listener, run->conditions.up);
    if (direct.walls.count) {
        find_detour(simulation, memory, lifted);
    } else {
        memory->detour.bend_count = 0;
        memory->unsure = false;
    }
    task->direct = direct_respond(&direct, &run->conditions, &simulation->bank, &task->response);
    float share = averaging_share(simulation, memory, source);
    direct.source = lifted;
    task->reverb_weight = 0;
    if (task->loudness > 0) simulation_reflect(simulation, task, &direct, share);

    memory->generation = field_generation(simulation->field);
    memory->source = source, memory->listener = simulation->listener;
    memory->allowance = task->allowance, memory->cone = task->cone, memory->floor = task->floor;
    memory->reflects = task->loudness > 0;
    memory->bent = task->direct.bent;
}

static void tune_reverb(struct simulation *simulation, struct simulation_run *run) {
    struct decay fresh;
    field_take_decay(simulation->field, &fresh);
    float total_weight = run->others_weight, energy = 0;
    for (int i = 0; i < run->task_count; i++) total_weight += run->tasks[i].reverb_weight;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) energy += decay_total(&fresh, octave);
    run->reverb_changed = energy > 1e-20f && total_weight > 0;
    if (!run->reverb_changed) return;
    float share = MIN(simulation->fresh_weight / total_weight, 1), loudest = 0;
    decay_mix(&simulation->decay, 1 - share, &fresh, share / energy);
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        run->reverb.t30[octave] = decay_t30(&simulation->decay, octave);
        run->reverb.band_gains[octave] = sqrtf(decay_total(&simulation->decay, octave));
        loudest = MAX(loudest, run->reverb.band_gains[octave]);
    }
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
        run->reverb.band_gains[octave] =
            clampf(run->reverb.band_gains[octave] / loudest, FAINTEST_TINT, 1);
}

void simulation_run(struct simulation *simulation, struct simulation_run *run) {
    const struct world *world = run->world;
    vec3 listener = world_point(world, run->conditions.listener);
    bool is_full = false;
    for (struct source_task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        is_full |= !task->walls_only;
        task->changed = task->walls_only;
        if (task->walls_only)
            task->direct.walls =
                walls_between(world, place_source(run, task), listener, true).count;
    }
    if (!is_full) return;
    simulation->run = run;
    simulation->listener = world_lift(world, listener, listener, run->conditions.up);
    simulation->steps_left = STEPS_IN_RUN;
    simulation->fresh_weight = 0;
    simulation->field_changed =
        field_update(simulation->field, world, &run->conditions, simulation->listener, run->refine);
    update_images(simulation);
    diffraction_enter(simulation->diffraction, world);
    for (int i = 0; i < run->task_count && !world->abandoned; i++)
        if (!run->tasks[i].walls_only) simulate(simulation, &run->tasks[i]);
    tune_reverb(simulation, run);
}
