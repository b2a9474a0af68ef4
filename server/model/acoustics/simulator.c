#include "model/acoustics/simulator.h"

#include <stdlib.h>

#include "model/acoustics/geometry.h"
#include "model/acoustics/probe.h"
#include "model/acoustics/state.h"

/* Seconds between ticks when geometry has changed: at first, and while it goes on. */
static const float URGENT_INTERVAL = 0.04f, BUSY_INTERVAL = 0.08f;

static struct simulator *simulator_from(struct module *module) {
    return CONTAINER_OF(module, struct simulator, module);
}

/* Whether the last run has settled, and had the scene's geometry and conditions as they are. */
static bool is_at_rest(const struct acoustics *acoustics) {
    struct conditions now = acoustics_conditions(acoustics);
    const struct conditions *then = &acoustics->run_conditions;
    return acoustics->is_settled && acoustics->world &&
           acoustics->world->version == acoustics->run_world && conditions_are_alike(&now, then) &&
           vec3_distance(now.listener, then->listener) == 0;
}

static struct acoustics_source *simulated(struct link *link) {
    struct acoustics_source *source = CONTAINER_OF(link, struct acoustics_source, in_acoustics);
    return source->model != WIRE_ACOUSTICS_MODEL_OFF && source->voice ? source : NULL;
}

/* Reads all sources. Unless nothing at all has changed, they are then due. */
static void tick(struct acoustics *acoustics, uint64_t now) {
    acoustics->last_tick = now;
    acoustics->was_urgent = acoustics->urgent;
    acoustics->urgent = false;
    acoustics->total_importance = 0;
    LIST_EACH(link, &acoustics->sources) {
        struct acoustics_source *source = simulated(link);
        if (!source) continue;
        acoustics_source_read(source, now);
        acoustics->total_importance += source->importance;
    }
    bool rests = is_at_rest(acoustics);
    LIST_EACH(link, &acoustics->sources) {
        rests = rests && (!simulated(link) || acoustics_source_is_at_rest(simulated(link)));
    }
    acoustics->refine = !rests;
    LIST_EACH(link, &acoustics->sources) {
        struct acoustics_source *source = simulated(link);
        if (source && rests) {
            acoustics_note_age(acoustics, source->result_read_at);
            source->result_read_at = now;
        } else if (source && list_is_empty(&source->in_queue)) {
            list_append(&acoustics->due, &source->in_queue);
        }
    }
}

/* Takes in new voices, and makes all voices due if their time has come. */
static void schedule(struct acoustics *acoustics) {
    if (list_is_empty(&acoustics->sources)) return;
    const struct core *core = acoustics->simulator->core;
    uint64_t now = core_time(core);
    LIST_EACH(link, &acoustics->fresh) {
        acoustics_source_begin(CONTAINER_OF(link, struct acoustics_source, in_queue), now);
    }
    float interval = !acoustics->urgent      ? ACOUSTICS_INTERVAL
                     : acoustics->was_urgent ? BUSY_INTERVAL
                                             : URGENT_INTERVAL;
    bool is_due = now - acoustics->last_tick >= (uint64_t)(interval * core->rate);
    if (is_due && !acoustics->job) tick(acoustics, now);
}

/* Under the manual clock, runs start only just before a block, so that they always see the same. */
static bool poll(struct module *module) {
    bool manual = simulator_from(module)->core->manual;
    LIST_EACH(link, &simulator_from(module)->scenes) {
        struct acoustics *acoustics = CONTAINER_OF(link, struct acoustics, link);
        if (!manual) schedule(acoustics);
        acoustics_start_job(acoustics, !manual);
    }
    return false;
}

static bool is_settled(struct module *module) {
    bool settled = true;
    LIST_EACH(link, &simulator_from(module)->scenes) {
        struct acoustics *acoustics = CONTAINER_OF(link, struct acoustics, link);
        if (!acoustics->job) schedule(acoustics);
        acoustics_start_job(acoustics, true);
        settled = settled && !acoustics->job;
    }
    return settled;
}

static void scene_ended(struct module *module, struct scene *scene) {
    (void)module;
    struct acoustics *acoustics = scene->acoustics;
    if (!acoustics) return;
    acoustics_abandon_probes(acoustics,
                             acoustics->job ? acoustics_job_abandon(acoustics->job) : NULL);
    LIST_EACH(link, &acoustics->sources) {
        acoustics_source_end(CONTAINER_OF(link, struct acoustics_source, in_acoustics));
    }
    world_release(acoustics->world);
    mix_acoustics_release(acoustics->audio);
    list_remove(&acoustics->link);
    list_remove(&acoustics->observer.link);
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

static void scene_changed(struct module *module, struct scene *scene,
                          const struct wire_scene_properties *change) {
    (void)module, (void)change;
    acoustics_settings_changed(scene);
}

static void destroy(struct module *module) {
    free(simulator_from(module));
}

bool simulator_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.name = SIMULATOR_MODULE,
                                              .poll = poll,
                                              .is_settled = is_settled,
                                              .scene_changed = scene_changed,
                                              .scene_ended = scene_ended,
                                              .describe = describe,
                                              .destroy = destroy};
    struct simulator *simulator = calloc(1, sizeof *simulator);
    if (!simulator) return fail_no_memory(fault);
    simulator->core = core;
    list_init(&simulator->scenes);
    core_add_module(core, &simulator->module, &class);
    return true;
}

double acoustics_result_age(const struct core *core) {
    const struct simulator *simulator = simulator_of(core);
    uint64_t now = core_time(core), seconds_since = now / core->rate - simulator->second;
    uint64_t age = 0;
    for (uint64_t i = 0; i + seconds_since < 2; i++) age = MAX(age, simulator->ages[i]);
    LIST_EACH(acoustics_link, &simulator->scenes) {
        LIST_EACH(link, &CONTAINER_OF(acoustics_link, struct acoustics, link)->sources) {
            const struct acoustics_source *source =
                CONTAINER_OF(link, struct acoustics_source, in_acoustics);
            if (source->has_result) age = MAX(age, now - source->result_read_at);
        }
    }
    return (double)age / core->rate;
}
