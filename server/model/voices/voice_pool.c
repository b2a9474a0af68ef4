#include "model/voices/voice_pool.h"

#include <stdlib.h>

#include "model/core/client.h"
#include "model/scenes/bus.h"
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
    LIST_EACH(link, &bus->scene->voices) {
        struct voice *layer = CONTAINER_OF(link, struct voice, in_scene);
        if (layer->bus == bus) voice_link_bus(layer, bus->parent);
    }
}

static void forget_starter(struct module *module, struct client *client) {
    (void)module;
    LIST_EACH(link, &client->voices) {
        CONTAINER_OF(link, struct voice, in_starter)->starter = NULL;
        list_remove(link);
    }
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
                                              .client_closed = forget_starter,
                                              .destroy = destroy};
    struct voice_pool *pool = calloc(1, sizeof *pool);
    if (!pool) return (void)fail_no_memory(fault), NULL;
    list_init(&pool->unplayed);
    core_add_module(core, &pool->module, &class);
    return pool;
}
