/* Keeps up what all sources share: the spaces and the flow between them, and the listener's field,
 * images and echoes. Each is touched only if the listener has moved or a change reaches it. */
#include "acoustics/rays.h"
#include "acoustics/simulation_state.h"

enum { IMAGE_RAYS = 2048, HASTY_IMAGE_RAYS = 128, PROMINENT = 24, SIMPLE_MESH_FACETS = 1024 };
/* What one run may spend: rays on the map and the flow, cells on routes, and rays on edges. A
 * patient run spends so many times as much. */
enum { MAP_RAYS = 150000, ROUTE_CELLS = 6000, EDGE_RAYS = 12000, PATIENCE = 16 };
/* Metres moved before the images are sought anew, and the echoes; and metres that are a leap. */
static const float IMAGES_HOLD = 0.4f, ECHOES_HOLD = 3, LEAP = 2.5f;
/* A mesh may reflect audibly if its size is at least this share of its distance. */
static const float PLAIN_TO_HEAR = 0.01f;
/* The field starts afresh when the decay of the listener's space changes by this factor. */
static const float ANOTHER_DECAY = 1.5f;

/* The map is first made when a source is hidden, or the listener is indoors. */
static bool needs_map(const struct simulation *simulation) {
    const struct simulation_run *run = simulation->run;
    const struct world *world = run->world;
    if (!air_can_map(world)) return false;
    if (simulation->has_mapped) return true;
    for (int i = 0; i < run->task_count; i++)
        if (world_blocks(world, simulation->listener,
                         world_point(world, run->tasks[i].inputs.position)))
            return true;
    bool is_same_place = simulation->has_images && !changes_exist(&simulation->motions.all);
    return (is_same_place ? field_enclosure(simulation->field)
                          : rays_survey(world, simulation->listener).enclosure) > 0;
}

/* Returns whether it has settled. */
static bool update_flow(struct simulation *simulation, int effort) {
    const struct simulation_run *run = simulation->run;
    bool had_flow = simulation->has_flow;
    simulation->has_mapped = needs_map(simulation);
    air_enter(simulation->air, run->world, &simulation->motions.mapped,
              simulation->has_mapped ? world_afford(run->world, effort * MAP_RAYS) : 0);
    if (simulation->has_mapped)
        spaces_follow(simulation->spaces, simulation->air, simulation->listener);
    simulation->has_flow = simulation->has_mapped && simulation->spaces->is_ready;
    if (simulation->has_flow)
        simulation->scenery += flow_update(simulation->flow, simulation->air, simulation->spaces,
                                           &simulation->motions.mapped, &run->conditions,
                                           simulation->listener, run->refine);
    else
        flow_clear(simulation->flow);
    simulation->scenery += had_flow != simulation->has_flow;
    return !simulation->has_mapped ||
           (simulation->air->rays_left > 0 && flow_is_settled(simulation->flow));
}

/* The nearest point of the lattice may be behind a wall, so a refusal is checked with a ray. */
static bool admits(const void *context, vec3 point, vec3 normal) {
    const struct simulation *simulation = context;
    const struct air *air = simulation->air;
    vec3 off = vec3_add_scaled(point, normal, 0.6f * LATTICE_STEP);
    return !flow_lingers_in(simulation->flow, cell_space(air_guess(air, off))) ||
           !flow_lingers_in(simulation->flow, cell_space(air_locate(air, point, normal)));
}

static void update_field(struct simulation *simulation) {
    const struct simulation_run *run = simulation->run;
    const struct spread *home = flow_spread(simulation->flow, flow_home(simulation->flow));
    float decay = home ? home->decay_meters[OCTAVE_1_KHZ] : 0, before = simulation->home_decay;
    bool excludes = flow_lingers_anywhere(simulation->flow);
    bool is_elsewhere = MAX(decay, before) > ANOTHER_DECAY * MIN(decay, before);
    struct field_update update = {.world = run->world,
                                  .changes = &simulation->motions.all,
                                  .conditions = &run->conditions,
                                  .listener = simulation->listener,
                                  .refine = run->refine,
                                  .restart = is_elsewhere || (excludes && !simulation->excludes),
                                  .admits = excludes ? admits : NULL,
                                  .context = simulation};
    uint64_t generation = field_generation(simulation->field);
    simulation->field_changed = field_update(simulation->field, &update);
    simulation->scenery += simulation->field_changed;
    if (generation == field_generation(simulation->field)) return;
    simulation->home_decay = decay;
    simulation->excludes = excludes;
}

enum motion { MOTION_NONE, MOTION_GRADUAL, MOTION_ABRUPT };

/* Of the meshes that are large and near enough to reflect audibly. */
static enum motion audible_motion(const struct changes *changes, vec3 listener) {
    enum motion motion = changes->everything ? MOTION_ABRUPT : MOTION_NONE;
    for (const struct changed_box *box = changes->boxes; box < changes->boxes + changes->count;
         box++) {
        float distance = vec3_distance(listener, bounds_nearest(&box->bounds, listener));
        if (bounds_longest_side(&box->bounds) > PLAIN_TO_HEAR * distance)
            motion = MAX(motion, box->is_abrupt ? MOTION_ABRUPT : MOTION_GRADUAL);
    }
    return motion;
}

/* While things move, a few rays add to the images that are heard. A full search follows at rest. */
static void update_images(struct simulation *simulation, bool listener_moves) {
    const struct simulation_run *run = simulation->run;
    vec3 listener = simulation->listener;
    float moved = vec3_distance(listener, simulation->images_origin);
    enum motion motion = audible_motion(&simulation->motions.all, listener);
    if (!simulation->has_images || simulation->conditions.order != run->conditions.order ||
        moved > LEAP)
        motion = MOTION_ABRUPT;
    if (motion == MOTION_NONE && moved >= IMAGES_HOLD) motion = MOTION_GRADUAL;
    bool comes_to_rest = simulation->images_are_hasty && run->refine && !listener_moves;
    if (motion == MOTION_NONE && !comes_to_rest) {
        images_move(simulation->images, run->world, listener);
        return;
    }
    bool is_hasty = simulation->images_are_hasty = motion == MOTION_GRADUAL;
    struct image_search search = {.order = run->conditions.order,
                                  .rays = is_hasty ? HASTY_IMAGE_RAYS : IMAGE_RAYS,
                                  .carries_on = is_hasty,
                                  .least_area = RAYS_LEAST_MIRROR,
                                  .exhaustive_order = 1,
                                  .prominent = PROMINENT,
                                  .most_facets = SIMPLE_MESH_FACETS};
    images_search(simulation->images, run->world, listener, &search);
    if (!is_hasty || vec3_distance(listener, simulation->echoes.origin) > ECHOES_HOLD)
        echoes_search(&simulation->echoes, run->world, listener, run->conditions.up,
                      field_enclosure(simulation->field));
    simulation->has_images = true;
    simulation->images_origin = listener;
    simulation->scenery++;
}

bool simulation_survey(struct simulation *simulation) {
    const struct simulation_run *run = simulation->run;
    int effort = run->is_patient ? PATIENCE : 1;
    bool is_settled = update_flow(simulation, effort);
    update_field(simulation);
    update_images(simulation,
                  vec3_distance(run->conditions.listener, simulation->conditions.listener) > 0);
    routes_enter(simulation->routes, simulation->air, simulation->listener, effort * ROUTE_CELLS);
    simulation->edge_rays = world_afford(run->world, EDGE_RAYS);
    diffraction_enter(simulation->diffraction, run->world, simulation->edge_rays);

    uint32_t version = simulation->reverbs.version;
    if (run->refine) reverbs_begin_tick(&simulation->reverbs);
    reverbs_follow(&simulation->reverbs, simulation->flow, run->conditions.speed_of_sound);
    simulation->scenery += version != simulation->reverbs.version ||
                           !conditions_are_alike(&simulation->conditions, &run->conditions);
    simulation->conditions = run->conditions;
    return is_settled && !simulation->record.has_movers && !simulation->images_are_hasty &&
           field_is_settled(simulation->field);
}
