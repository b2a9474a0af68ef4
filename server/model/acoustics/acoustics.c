/* How rooms start and end, and when they simulate. */
#include <stdlib.h>

#include "mix/acoustics/control.h"
#include "model/acoustics/geometry.h"
#include "model/acoustics/probe.h"
#include "model/acoustics/state.h"
#include "model/voices/voice.h"

/* Seconds between ticks when geometry has changed: at first, and while it goes on. */
static const float HURRIED_INTERVAL = 0.04f, BUSY_INTERVAL = 0.08f;

static struct simulator *simulator_of(struct module *module) {
    return CONTAINER_OF(module, struct simulator, module);
}

static void tick(struct acoustics *acoustics, uint64_t now) {
    acoustics->last_tick = now;
    acoustics->was_hurried = acoustics->hurried;
    acoustics->hurried = false;
    acoustics->refine = true;
    acoustics->total_importance = 0;
    LIST_EACH(link, &acoustics->sources) {
        struct acoustics_source *source = CONTAINER_OF(link, struct acoustics_source, in_acoustics);
        if (source->model == WIRE_ACOUSTICS_MODEL_OFF || !source->voice) continue;
        acoustics_source_read(source, now);
        acoustics->total_importance += source->importance;
        if (list_is_empty(&source->in_queue)) list_append(&acoustics->due, &source->in_queue);
    }
}

/* Takes in new voices, and makes all voices due if their time has come. */
static void schedule(struct acoustics *acoustics) {
    if (list_is_empty(&acoustics->sources)) return;
    const struct engine *engine = acoustics->simulator->engine;
    uint64_t now = engine_time(engine);
    LIST_EACH(link, &acoustics->fresh) {
        acoustics_source_begin(CONTAINER_OF(link, struct acoustics_source, in_queue), now);
    }
    float interval = !acoustics->hurried      ? ACOUSTICS_INTERVAL
                     : acoustics->was_hurried ? BUSY_INTERVAL
                                              : HURRIED_INTERVAL;
    bool is_due = now - acoustics->last_tick >= (uint64_t)(interval * engine->rate);
    if (is_due && !acoustics->job) tick(acoustics, now);
}

/* Under the manual clock, runs start only just before a block, so that they always see the same. */
static bool poll(struct module *module) {
    bool manual = simulator_of(module)->engine->manual;
    LIST_EACH(link, &simulator_of(module)->scenes) {
        struct acoustics *acoustics = CONTAINER_OF(link, struct acoustics, link);
        if (!manual) schedule(acoustics);
        acoustics_start_job(acoustics, !manual);
    }
    return false;
}

static bool is_settled(struct module *module) {
    bool settled = true;
    LIST_EACH(link, &simulator_of(module)->scenes) {
        struct acoustics *acoustics = CONTAINER_OF(link, struct acoustics, link);
        if (!acoustics->job) schedule(acoustics);
        acoustics_start_job(acoustics, true);
        settled = settled && !acoustics->job;
    }
    return settled;
}

void acoustics_free(struct acoustics *acoustics) {
    simulation_destroy(acoustics->simulation);
    tracer_destroy(acoustics->tracer);
    free(acoustics);
}

static void scene_ended(struct module *module, struct scene *scene) {
    (void)module;
    struct acoustics *acoustics = scene->acoustics;
    if (!acoustics) return;
    acoustics_abandon_probes(acoustics);
    LIST_EACH(link, &acoustics->sources) {
        acoustics_source_end(CONTAINER_OF(link, struct acoustics_source, in_acoustics));
    }
    world_release(acoustics->world);
    mix_acoustics_release(acoustics->audio);
    list_remove(&acoustics->link);
    scene->acoustics = NULL;
    acoustics->scene = NULL;
    if (!acoustics->job) acoustics_free(acoustics);
}

static void describe(struct module *module, struct scene *scene, struct state_dump *dump) {
    (void)module;
    if (!scene->acoustics) return;
    LIST_EACH(link, &scene->acoustics->geometry) {
        geometry_describe(CONTAINER_OF(link, struct geometry, in_acoustics), dump);
    }
}

static void destroy(struct module *module) {
    simulator_of(module)->engine->simulator = NULL;
    free(simulator_of(module));
}

static const struct module_class simulator_class = {.describe = describe,
                                                    .poll = poll,
                                                    .is_settled = is_settled,
                                                    .scene_ended = scene_ended,
                                                    .destroy = destroy};

static bool start_simulator(struct engine *engine) {
    struct simulator *simulator = engine->simulator = calloc(1, sizeof *simulator);
    if (!simulator) return false;
    simulator->engine = engine;
    list_init(&simulator->scenes);
    octave_eq_bank_init(&simulator->bank, engine->rate);
    engine_add_module(engine, &simulator->module, &simulator_class);
    return true;
}

struct acoustics *acoustics_of(struct scene *scene, struct fault *fault) {
    if (scene->acoustics) return scene->acoustics;
    if (!tracer_is_available())
        return (void)fail(fault, FAULT_UNSUPPORTED, "this pinnad was built without Embree"), NULL;
    struct engine *engine = scene->engine;
    struct acoustics *acoustics =
        engine->simulator || start_simulator(engine) ? malloc(sizeof *acoustics) : NULL;
    if (!acoustics) return (void)fail_no_memory(fault), NULL;
    *acoustics = (struct acoustics){
        .simulator = engine->simulator, .scene = scene, .last_tick = engine_time(engine)};
    list_init(&acoustics->geometry);
    list_init(&acoustics->sources);
    list_init(&acoustics->fresh);
    list_init(&acoustics->due);
    list_init(&acoustics->probes);
    list_append(&acoustics->simulator->scenes, &acoustics->link);
    return scene->acoustics = acoustics;
}

/* With no geometry a scene is left as it is, unless it has asked for what needs none. */
static bool is_wanted(const struct scene *scene) {
    const struct wire_acoustics *settings = &scene->settings->acoustics;
    bool asks = settings->travel_time || (settings->air && settings->has.air);
    return asks || (scene->acoustics && scene->acoustics->mesh_count);
}

enum wire_acoustics_model acoustics_model(const struct acoustics *acoustics) {
    return is_wanted(acoustics->scene) ? acoustics->scene->settings->acoustics.model
                                       : WIRE_ACOUSTICS_MODEL_OFF;
}

void acoustics_geometry_changed(struct acoustics *acoustics) {
    world_release(acoustics->world);
    acoustics->world = NULL;
    acoustics->hurried = true;
    if (acoustics->scene->ended || acoustics->model == acoustics_model(acoustics)) return;
    acoustics->model = acoustics_model(acoustics);
    LIST_EACH(link, &acoustics->scene->voices) {
        acoustics_voice_changed(CONTAINER_OF(link, struct voice, in_scene));
    }
}

void acoustics_settings_changed(struct scene *scene) {
    struct fault fault;
    struct acoustics *acoustics = is_wanted(scene) ? acoustics_of(scene, &fault) : scene->acoustics;
    if (!acoustics) return;
    bool same_units =
        !acoustics->world || acoustics->world->meters_per_unit == scene->properties.meters_per_unit;
    if (!same_units || acoustics->model != acoustics_model(acoustics))
        acoustics_geometry_changed(acoustics);
}

struct world *acoustics_world(struct acoustics *acoustics) {
    if (acoustics->world) return acoustics->world;
    struct placed_mesh *meshes = malloc((acoustics->mesh_count + 1) * sizeof *meshes);
    if (!meshes) return NULL;
    uint32_t count = 0;
    LIST_EACH(link, &acoustics->geometry) {
        const struct geometry *geometry = CONTAINER_OF(link, struct geometry, in_acoustics);
        if (geometry->enabled) meshes[count++] = geometry->placed;
    }
    acoustics->world = world_create(meshes, count, acoustics->scene->properties.meters_per_unit,
                                    ++acoustics->serial);
    free(meshes);
    return acoustics->world;
}

struct conditions acoustics_conditions(const struct acoustics *acoustics) {
    const struct scene *scene = acoustics->scene;
    const struct wire_acoustics *settings = &scene->settings->acoustics;
    return (struct conditions){.listener = scene->listener.properties.position,
                               .up = scene->listener.properties.up,
                               .speed_of_sound = scene->properties.speed_of_sound,
                               .order = (int)settings->order,
                               .rays = (int)settings->rays,
                               .air = settings->air,
                               .travel_time = settings->travel_time};
}

void acoustics_note_age(struct acoustics *acoustics, uint64_t read_at) {
    struct simulator *simulator = acoustics->simulator;
    const struct engine *engine = simulator->engine;
    uint64_t now = engine_time(engine), second = now / engine->rate;
    if (second != simulator->second) {
        simulator->ages[1] = second == simulator->second + 1 ? simulator->ages[0] : 0;
        simulator->ages[0] = 0;
        simulator->second = second;
    }
    simulator->ages[0] = MAX(simulator->ages[0], now - read_at);
}

double acoustics_result_age(const struct engine *engine) {
    const struct simulator *simulator = engine->simulator;
    if (!simulator) return 0;
    uint64_t now = engine_time(engine), seconds_since = now / engine->rate - simulator->second;
    uint64_t age = 0;
    for (uint64_t i = 0; i + seconds_since < 2; i++) age = MAX(age, simulator->ages[i]);
    LIST_EACH(acoustics_link, &simulator->scenes) {
        LIST_EACH(link, &CONTAINER_OF(acoustics_link, struct acoustics, link)->sources) {
            const struct acoustics_source *source =
                CONTAINER_OF(link, struct acoustics_source, in_acoustics);
            if (source->has_result) age = MAX(age, now - source->result_read_at);
        }
    }
    return (double)age / engine->rate;
}
