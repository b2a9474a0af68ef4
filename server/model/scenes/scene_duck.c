#include "model/scenes/scene_duck.h"

#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/registry.h"
#include "model/scenes/scene.h"
#include "protocol/codec.h"

#define MODULE_NAME "scene ducks"

static struct scene_duck *duck_at(struct link *link) {
    return CONTAINER_OF(link, struct scene_duck, link);
}

static void forget(struct scene_duck *duck) {
    duck->bus->scene_duck = NULL;
    list_remove(&duck->link);
    free(duck);
}

static bool turn_off(struct scene_duck *duck) {
    if (!command_duck_scenes(duck->bus->mix, (struct scene_duck_settings){0})) return false;
    forget(duck);
    return true;
}

/* Those with no client are at the front. With no memory for a command, a later turn tries again. */
static bool end_abandoned(struct module *module) {
    LIST_EACH(link, &registry_from(module)->all) {
        if (duck_at(link)->client) break;
        if (!turn_off(duck_at(link))) return true;
    }
    return false;
}

static void client_closed(struct module *module, struct client *client) {
    struct link *all = &registry_from(module)->all;
    LIST_EACH(link, all) {
        if (duck_at(link)->client != client) continue;
        duck_at(link)->client = NULL;
        list_remove(link);
        list_append(all->next, link);
    }
}

static void bus_freed(struct module *module, struct bus *bus) {
    (void)module;
    if (bus->scene_duck) forget(bus->scene_duck);
}

static void scene_ended(struct module *module, struct scene *scene) {
    LIST_EACH(link, &scene->buses) bus_freed(module, CONTAINER_OF(link, struct bus, in_scene));
}

bool scene_duck_set(struct bus *bus, struct client *client, const struct wire_duck_scenes *change) {
    static const struct module_class class = {.name = MODULE_NAME,
                                              .poll = end_abandoned,
                                              .bus_freed = bus_freed,
                                              .scene_ended = scene_ended,
                                              .client_closed = client_closed,
                                              .destroy = registry_free};
    struct scene_duck *old = bus->scene_duck;
    if (!change) return !old || turn_off(old);
    struct registry *ducks = registry_of(bus->scene->core, &class);
    struct scene_duck *duck = ducks ? malloc(sizeof *duck) : NULL;
    if (!duck) return false;
    *duck = (struct scene_duck){
        .bus = bus, .client = client, .settings = old ? old->settings : wire_duck_scenes_defaults};
    struct wire_duck_scenes *merged = &duck->settings;
    wire_merge(&wire_duck_scenes_type, merged, change);
    struct scene_duck_settings settings = {1 - merged->volume, merged->attack, merged->hold,
                                           merged->release};
    if (!command_duck_scenes(bus->mix, settings)) return free(duck), false;
    if (old) forget(old);
    list_append(&ducks->all, &duck->link);
    bus->scene_duck = duck;
    return true;
}

const struct scene_duck *scene_duck_find(const struct core *core, const struct mix_bus *mix) {
    struct module *module = core_find_module(core, MODULE_NAME);
    if (!module) return NULL;
    LIST_EACH(link, &registry_from(module)->all) {
        if (duck_at(link)->bus->mix == mix && duck_at(link)->client) return duck_at(link);
    }
    return NULL;
}
