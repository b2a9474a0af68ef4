#include "acoustics/simulation.h"

#include <stdlib.h>

#include "acoustics/directions.h"
#include "acoustics/simulation_state.h"

enum { IMAGE_CAPACITY = 1024 };

struct simulation *simulation_create(const struct octave_eq_bank *bank) {
    struct simulation *simulation = malloc(sizeof *simulation);
    if (!simulation) return NULL;
    *simulation = (struct simulation){.bank = *bank,
                                      .air = air_create(),
                                      .spaces = spaces_create(SPACES_COMPACT),
                                      .routes = routes_create(),
                                      .flow = flow_create(),
                                      .diffraction = diffraction_create(EDGE_SEARCH_STEPS),
                                      .field = field_create(),
                                      .images = images_create(IMAGE_CAPACITY)};
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        simulation->reverbs.slots[i].tuning = ACOUSTICS_UNTUNED;
    for (int i = 0; i < OUTLOOK_RAYS; i++) simulation->outlook_directions[i] = direction_spread(i);
    if (simulation->air && simulation->spaces && simulation->routes && simulation->flow &&
        simulation->diffraction && simulation->field && simulation->images)
        return simulation;
    simulation_destroy(simulation);
    return NULL;
}

void simulation_destroy(struct simulation *simulation) {
    if (!simulation) return;
    world_record_clear(&simulation->record);
    air_destroy(simulation->air);
    spaces_destroy(simulation->spaces);
    routes_destroy(simulation->routes);
    flow_destroy(simulation->flow);
    diffraction_destroy(simulation->diffraction);
    field_destroy(simulation->field);
    images_destroy(simulation->images);
    free(simulation);
}

/* A voice that the listener carries stays on the listener's side of any wall or floor. */
static vec3 place_source(const struct simulation_run *run, const struct source_inputs *inputs) {
    const struct world *world = run->world;
    vec3 source = world_point(world, inputs->position);
    vec3 listener = world_point(world, run->conditions.listener);
    struct hit hit;
    if (!inputs->carried || !walls_between(world, source, listener, true).count ||
        !world_hit_between(world, world_lift(world, listener, listener, run->conditions.up), source,
                           &hit))
        return source;
    return vec3_lerp(listener, source, 0.99f * hit.distance / vec3_distance(listener, source));
}

/* A tick may take several runs, so the changes of the last few are kept together. */
static void note_motions(struct simulation *simulation) {
    struct motions *last = &simulation->recent_motions[1];
    motions_find(&simulation->motions, &simulation->record, simulation->run->world);
    simulation->run_count++;
    if (simulation->run->refine) {
        motions_catch_up(&simulation->motions, &simulation->record, simulation->listener);
        simulation->recent_motions[0] = *last;
        simulation->recent_since = simulation->tick_run;
        simulation->tick_run = simulation->run_count;
        *last = (struct motions){0};
    }
    motions_add(&simulation->recent_motions[0], &simulation->motions);
    motions_add(last, &simulation->motions);
}

/* At least all that has changed since the source was last in a run. */
static const struct motions *motions_for(const struct simulation *simulation,
                                         const struct source_memory *memory) {
    static const struct motions unknown = {{.everything = true}, {.everything = true}};
    if (memory->run + 1 == simulation->run_count && memory->run) return &simulation->motions;
    return memory->run && memory->run >= simulation->recent_since ? &simulation->recent_motions[0]
                                                                  : &unknown;
}

static bool is_settled(const struct source_memory *memory) {
    return !memory->is_searching && (!memory->generation || memory->still_runs == SETTLING_RUNS);
}

static bool is_up_to_date(const struct simulation *simulation, const struct source_task *task,
                          const struct motions *motions) {
    const struct source_memory *memory = task->memory;
    struct bounds span = {memory->source, memory->source};
    bounds_include(&span, memory->listener);
    span = bounds_grown(&span, OUTLOOK_REACH);
    return memory->scenery == simulation->scenery && is_settled(memory) &&
           vec3_distance(simulation->listener, memory->listener) == 0 &&
           source_inputs_are_alike(&memory->inputs, task->inputs) &&
           !changes_overlap(&motions->all, &span) &&
           !(memory->is_hidden && simulation_way_may_change(memory, motions));
}

static void go_round(struct simulation *simulation, struct source_task *task,
                     const struct motions *motions, struct direct *direct, vec3 source) {
    const struct conditions *conditions = &simulation->run->conditions;
    struct source_memory *memory = task->memory;
    const struct way *way = &memory->way;
    memory->is_searching = direct->walls.count && (memory->is_searching || !memory->is_hidden);
    memory->is_hidden = direct->walls.count;
    if (!memory->is_hidden) {
        memory->way.count = 0;
        memory->is_shut_off = false;
        return;
    }
    simulation_find_way(simulation, memory, motions, source);
    if (!way->count || direct_delay(direct, conditions, way->length) >= ACOUSTICS_MAX_DELAY) return;
    direct->guide = conditions->guide * (1 - direct->exposure);
    direct->way_length = way->length;
    direct->way_direction = way_direction(way, direct->guide);
    direct->way_cone = cone_gain(&task->inputs.cone, source, way->bends[way->count - 1].point);
}

static void fall_silent(struct source_memory *memory) {
    memset(memory->demands, 0, sizeof memory->demands);
    memory->outlook.has_looked = false;
    memory->generation = 0;
    memory->decay_weight = 0;
}

static void simulate(struct simulation *simulation, struct source_task *task,
                     const struct motions *motions) {
    const struct simulation_run *run = simulation->run;
    const struct world *world = run->world;
    struct source_memory *memory = task->memory;
    vec3 source = place_source(run, &task->inputs);
    struct direct direct = {.source = source,
                            .listener = world_point(world, run->conditions.listener),
                            .was_bent = memory->bent,
                            .floor = task->inputs.floor};
    struct bounds box = {world_point(world, task->inputs.box.low),
                         world_point(world, task->inputs.box.high)};
    direct_find_walls(&direct, world, &box);
    vec3 lifted = world_lift(world, direct.source, simulation->listener, run->conditions.up);
    go_round(simulation, task, motions, &direct, lifted);
    if (vec3_distance(source, direct.source) > 0)
        lifted = world_lift(world, source, simulation->listener, run->conditions.up);

    float moved = vec3_distance(source, memory->source) +
                  vec3_distance(simulation->listener, memory->listener);
    if (task->inputs.loudness > 0)
        simulation_reflect(simulation, task, &motions->mapped, &direct, lifted, moved);
    else
        fall_silent(memory);
    task->direct = direct_respond(&direct, &run->conditions, &simulation->bank, &task->response);

    memory->scenery = simulation->scenery;
    memory->source = source, memory->listener = simulation->listener;
    memory->inputs = task->inputs;
    memory->bent = task->direct.bent;
}

/* The decay of the listener's space is timed by the rays that fly past its sources. */
static void tune_home(struct simulation *simulation, const struct simulation_run *run) {
    struct decay fresh;
    field_take_decay(simulation->field, &fresh);
    float total_weight = run->others_weight, total = 0;
    for (int i = 0; i < run->task_count; i++) total_weight += run->tasks[i].memory->decay_weight;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) total += decay_total(&fresh, octave);
    if (!(total_weight > 0))
        reverbs_tune_to_space(&simulation->reverbs, simulation->reverbs.home, simulation->flow,
                              run->conditions.speed_of_sound);
    if (!(total > 1e-20f && total_weight > 0)) return;
    bool is_same_reverb = simulation->decay_reverb == simulation->reverbs.home;
    float share = is_same_reverb ? MIN(simulation->fresh_weight / total_weight, 1) : 1;
    float t30[MATERIAL_OCTAVES], energy[MATERIAL_OCTAVES];
    decay_mix(&simulation->decay, 1 - share, &fresh, share / total);
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        t30[octave] = decay_t30(&simulation->decay, octave);
        energy[octave] = decay_total(&simulation->decay, octave);
    }
    simulation->decay_reverb = simulation->reverbs.home;
    reverbs_tune(&simulation->reverbs, simulation->reverbs.home, t30, energy);
}

static void run_task(struct simulation *simulation, struct source_task *task) {
    struct source_memory *memory = task->memory;
    const struct motions *motions = motions_for(simulation, memory);
    task->changed = !is_up_to_date(simulation, task, motions);
    if (task->changed) simulate(simulation, task, motions);
    memory->run = simulation->run_count;
    task->is_settled = is_settled(memory);
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        simulation->reverbs.slots[i].demand += memory->demands[i];
}

/* Returns whether there are others. */
static bool count_walls_only(struct simulation_run *run) {
    vec3 listener = world_point(run->world, run->conditions.listener);
    bool has_others = false;
    for (struct source_task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        has_others |= !task->inputs.walls_only;
        if (!task->inputs.walls_only) continue;
        task->changed = task->is_settled = true;
        task->direct.walls =
            walls_between(run->world, place_source(run, &task->inputs), listener, true).count;
    }
    return has_others;
}

void simulation_run(struct simulation *simulation, struct simulation_run *run) {
    const struct world *world = run->world;
    run->is_settled = true;
    if (!count_walls_only(run)) return;
    vec3 listener = world_point(world, run->conditions.listener);
    simulation->run = run;
    simulation->listener = world_lift(world, listener, listener, run->conditions.up);
    simulation->fresh_weight = 0;
    note_motions(simulation);
    uint64_t scenery = simulation->scenery;
    run->is_settled = simulation_survey(simulation);

    uint32_t version = simulation->reverbs.version;
    for (int i = 0; i < run->task_count && !world->abandoned; i++)
        if (!run->tasks[i].inputs.walls_only) run_task(simulation, &run->tasks[i]);
    simulation->scenery += version != simulation->reverbs.version;
    run->is_settled &= scenery == simulation->scenery;
    tune_home(simulation, run);
    run->has_reverbs = true;
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        run->reverbs[i] = simulation->reverbs.slots[i].tuning;
}
