#include "model/scenes/scene_life.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/core/core.h"
#include "model/scenes/bus.h"
#include "model/scenes/effect_list.h"
#include "model/scenes/object.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_set.h"
#include "protocol/codec.h"

static bool check_name(const struct core *core, const char *name, struct fault *fault) {
    if (!*name) return fail(fault, FAULT_INVALID, "scene must not be empty");
    int64_t most = core->settings->limits.scenes;
    return core->named_scene_count < most ||
           fail(fault, FAULT_LIMIT, "there are at most %" PRId64 " named scenes (scenes)", most);
}

static void name_privately(struct scene *scene) {
    do {
        snprintf(scene->name, sizeof scene->name, "private-%" PRIu64,
                 ++scene->core->private_scenes_made);
    } while (scene_find(scene->core, scene->name));
}

static bool create_parts(struct scene *scene, struct fault *fault) {
    scene->settings = wire_clone(&wire_scene_properties_type, &wire_scene_properties_defaults);
    if (scene->settings) scene->mix = command_create_scene(scene->core->mixer);
    if (!scene->mix) return fail_no_memory(fault);
    LIST_EACH(link, &scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->scene_created && !module->class->scene_created(module, scene, fault))
            return false;
    }
    return buses_create_standard(scene, fault);
}

struct scene *scene_create(struct core *core, const char *name, struct fault *fault) {
    if (name && !check_name(core, name, fault)) return NULL;
    struct scene *scene = table_reserve(&core->scenes_by_name) ? malloc(sizeof *scene) : NULL;
    if (!scene) return (void)fail_no_memory(fault), NULL;
    *scene = (struct scene){.core = core, .private = !name, .properties = scene_defaults};
    if (name)
        snprintf(scene->name, sizeof scene->name, "%s", name);
    else
        name_privately(scene);
    listener_init(&scene->listener);
    scene->slots.limit = wire_scene_properties_defaults.max_voices;
    list_init(&scene->slots.voices);
    scene->slots.next_to_review = &scene->slots.voices;
    list_init(&scene->clients);
    list_init(&scene->monitors);
    list_init(&scene->voice_observers);
    list_init(&scene->parameter_readers);
    list_init(&scene->whereabouts_followers);
    list_init(&scene->objects);
    list_init(&scene->voices);
    list_init(&scene->buses);
    list_init(&scene->responses);
    list_append(&core->scenes, &scene->in_core);
    table_add(&core->scenes_by_name, &scene->by_name, scene->name, strlen(scene->name));
    core->named_scene_count += !scene->private;
    if (create_parts(scene, fault)) return scene;
    scene_end(scene);
    return NULL;
}

void scene_end(struct scene *scene) {
    struct core *core = scene->core;
    scene->ended = true;
    list_remove(&scene->in_core);
    table_remove(&core->scenes_by_name, &scene->by_name);
    core->named_scene_count -= !scene->private;
    list_append(&core->ended_scenes, &scene->in_core);
    scheduled_cancel(core, &scene_change_class, scene);
    scheduled_cancel(core, &listener_change_class, scene);
    objects_abandon_in(scene);
    LIST_EACH(link, &core->modules) {
        struct module *module = module_at(link);
        if (module->class->scene_ended) module->class->scene_ended(module, scene);
    }
    if (scene->mix) command_free_scene(scene->mix);
    scene->mix = NULL;
}

void scenes_reap(struct core *core) {
    LIST_EACH(link, &core->ended_scenes) {
        struct scene *scene = CONTAINER_OF(link, struct scene, in_core);
        if (!list_is_empty(&scene->objects)) continue;
        list_remove(link);
        buses_forget(scene);
        scene_responses_forget(scene);
        heap_destroy(&scene->slots.ranking);
        LIST_EACH(monitor, &scene->monitors) list_remove(monitor);
        free((void *)scene->properties.zones.items);
        free(scene->chain_links);
        free(scene->settings);
        free(scene->parameters);
        free(scene);
    }
}
