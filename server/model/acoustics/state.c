#include "model/acoustics/state.h"

#include <stdlib.h>

#include "model/acoustics/geometry.h"

void acoustics_free(struct acoustics *acoustics) {
    simulation_destroy(acoustics->simulation);
    tracer_destroy(acoustics->tracer);
    free(acoustics);
}

struct world *acoustics_world(struct acoustics *acoustics) {
    if (acoustics->world) return acoustics->world;
    struct placed_mesh *meshes = calloc(acoustics->mesh_count + 1, sizeof *meshes);
    if (!meshes) return NULL;
    uint32_t count = 0;
    LIST_EACH(link, &acoustics->geometry) {
        const struct geometry *geometry = CONTAINER_OF(link, struct geometry, in_acoustics);
        if (geometry->enabled) meshes[count++] = geometry->placed;
    }
    acoustics->world =
        world_create(meshes, count, acoustics->scene->properties.meters_per_unit,
                     ++acoustics->serial, acoustics->has_origin ? &acoustics->origin : NULL);
    acoustics->has_origin = acoustics->world && count;
    if (acoustics->has_origin) acoustics->origin = acoustics->world->origin;
    free(meshes);
    return acoustics->world;
}

struct disposal {
    struct job job;
    struct world *world;
};

static void destroy_tree(struct job *job) {
    struct world *world = CONTAINER_OF(job, struct disposal, job)->world;
    tree_destroy(world->tree);
    world->tree = NULL;
}

static void finish_disposal(struct job *job) {
    struct disposal *disposal = CONTAINER_OF(job, struct disposal, job);
    world_release(disposal->world);
    free(disposal);
}

void acoustics_release_world(struct acoustics *acoustics, struct world *world) {
    enum { MANY_MESHES = 32 };
    bool is_slow =
        world && world->references == 1 && world->tree && world->instance_count >= MANY_MESHES;
    struct disposal *disposal = is_slow ? malloc(sizeof *disposal) : NULL;
    if (!disposal) {
        world_release(world);
        return;
    }
    *disposal = (struct disposal){{.run = destroy_tree,
                                   .finish = finish_disposal,
                                   .owner = acoustics,
                                   .kind = JOB_SIMULATION},
                                  world};
    jobs_submit(&acoustics->simulator->core->jobs, &disposal->job);
}

struct conditions acoustics_conditions(const struct acoustics *acoustics) {
    const struct scene *scene = acoustics->scene;
    const struct wire_acoustics *settings = &scene->settings->acoustics;
    return (struct conditions){.listener = scene->listener.properties.position,
                               .up = scene->listener.properties.up,
                               .speed_of_sound = scene->properties.speed_of_sound,
                               .order = (int)settings->order,
                               .rays = (int)settings->rays,
                               .guide = MAX(settings->guide, scene->core->guide),
                               .air = settings->air,
                               .travel_time = settings->travel_time};
}

void acoustics_note_age(struct acoustics *acoustics, uint64_t read_at) {
    struct simulator *simulator = acoustics->simulator;
    const struct core *core = simulator->core;
    uint64_t now = core_time(core), second = now / core->rate;
    if (second != simulator->second) {
        simulator->ages[1] = second == simulator->second + 1 ? simulator->ages[0] : 0;
        simulator->ages[0] = 0;
        simulator->second = second;
    }
    simulator->ages[0] = MAX(simulator->ages[0], now - read_at);
}
