#include "model/voices/voice_pool.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/scenes/bus.h"
#include "model/scenes/games.h"
#include "model/voices/transforms.h"
#include "model/voices/voice.h"
#include "model/voices/voice_stealing.h"

static bool join_scene(struct module *module, struct scene *scene, struct fault *fault) {
    (void)fault;
    scene->voice_pool = CONTAINER_OF(module, struct voice_pool, module);
    return true;
}

static void follow_max_voices(struct module *module, struct scene *scene,
                              const struct wire_scene_properties *change) {
    (void)module;
    if (change->named.max_voices)
        voice_slots_set_limit(&scene->slots, scene->settings->max_voices, core_time(scene->core));
}

static void leave_bus(struct module *module, struct bus *bus) {
    (void)module;
    LIST_EACH(link, &bus->voices) {
        voice_link_bus(CONTAINER_OF(link, struct voice, in_bus), bus->parent);
    }
}

static void end_scene(struct module *module, struct scene *scene) {
    (void)module;
    scheduled_cancel(scene->core, &transforms_change_class, scene);
}

static bool review_ranks(struct module *module) {
    const struct core *core = CONTAINER_OF(module, struct voice_pool, module)->core;
    uint64_t now = mixer_time(core->mixer);
    LIST_EACH(link, &core->scenes) {
        voice_slots_poll(&CONTAINER_OF(link, struct scene, in_core)->slots, now, core->rate);
    }
    return false;
}

static void destroy(struct module *module) {
    struct voice_pool *pool = CONTAINER_OF(module, struct voice_pool, module);
    pose_cache_destroy(&pool->pose_cache);
    free(pool);
}

struct voice_pool *voice_pool_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.scene_created = join_scene,
                                              .scene_changed = follow_max_voices,
                                              .bus_freed = leave_bus,
                                              .scene_ended = end_scene,
                                              .poll = review_ranks,
                                              .destroy = destroy};
    struct voice_pool *pool = calloc(1, sizeof *pool);
    if (!pool) return (void)fail_no_memory(fault), NULL;
    pool->core = core;
    list_init(&pool->unplayed);
    core_add_module(core, &pool->module, &class);
    return pool;
}

/* A game's share is split among its scenes, so a voice counts once for each of them. */
static int64_t weighted(const struct scene *scene, int64_t voices) {
    return voices * (scene->game ? scene->game->scenes : 1);
}

/* A scene that would still have no less than `scene` after giving it a voice, or NULL. */
static struct scene *find_richest(const struct scene *scene) {
    struct scene *richest = NULL;
    int64_t most = weighted(scene, scene->slots.taken + 1);
    LIST_EACH(link, &scene->core->scenes) {
        struct scene *other = CONTAINER_OF(link, struct scene, in_core);
        int64_t left = weighted(other, other->slots.taken - 1);
        if (left >= most) richest = other, most = left;
    }
    return richest;
}

bool voice_pool_find_space(struct scene *scene, int64_t layers, struct voice **surplus,
                           struct fault *fault) {
    int64_t most = scene->core->settings->limits.voices, wanted = scene->voice_pool->count + layers;
    *surplus = NULL;
    if (wanted <= most) return true;
    /* A stolen voice counts until it has faded out, so the count passes the limit for a moment. */
    struct scene *richest = wanted <= 2 * most ? find_richest(scene) : NULL;
    if (richest) *surplus = voice_slots_least(&richest->slots, core_time(scene->core));
    return *surplus ||
           fail(fault, FAULT_LIMIT, "the daemon plays at most %" PRId64 " voices (voices)", most);
}
