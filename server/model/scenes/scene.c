/* How a scene starts and ends. scene_set.c changes it. */
#include "model/scenes/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/client.h"
#include "model/engine.h"
#include "model/hearing/hearing.h"
#include "model/object.h"
#include "model/scenes/bus.h"
#include "protocol/codec.h"

struct scene *scene_find(struct engine *engine, const char *name) {
    LIST_EACH(link, &engine->scenes) {
        struct scene *scene = CONTAINER_OF(link, struct scene, in_engine);
        if (strcmp(scene->name, name) == 0) return scene;
    }
    return NULL;
}

static bool check_name(const struct engine *engine, const char *name, struct fault *fault) {
    if (!*name) return fail(fault, FAULT_INVALID, "scene must not be empty");
    int64_t named = 0, most = engine->settings->limits.scenes;
    LIST_EACH(link, &engine->scenes) {
        named += !CONTAINER_OF(link, struct scene, in_engine)->private;
    }
    return named < most ||
           fail(fault, FAULT_LIMIT, "there are at most %" PRId64 " named scenes (scenes)", most);
}

static void name_privately(struct scene *scene) {
    do {
        snprintf(scene->name, sizeof scene->name, "private-%" PRIu64,
                 ++scene->engine->private_scenes_made);
    } while (scene_find(scene->engine, scene->name));
}

static bool furnish(struct scene *scene, struct fault *fault) {
    scene->settings = wire_clone(&wire_scene_properties_type, &wire_scene_properties_defaults);
    if (scene->settings) scene->mix = command_create_scene(scene->engine->mixer);
    if (!scene->mix) return fail_no_memory(fault);
    return hearing_add_scene(scene, fault) && buses_create_standard(scene, fault);
}

struct scene *scene_create(struct engine *engine, const char *name, struct fault *fault) {
    if (name && !check_name(engine, name, fault)) return NULL;
    struct scene *scene = malloc(sizeof *scene);
    if (!scene) return (void)fail_no_memory(fault), NULL;
    *scene = (struct scene){.engine = engine, .private = !name, .properties = scene_defaults};
    if (name)
        snprintf(scene->name, sizeof scene->name, "%s", name);
    else
        name_privately(scene);
    monitors_init(&scene->monitors);
    listener_init(&scene->listener);
    voice_slots_init(&scene->slots, wire_scene_properties_defaults.max_voices);
    list_init(&scene->objects);
    list_init(&scene->voices);
    list_init(&scene->buses);
    list_append(&engine->scenes, &scene->in_engine);
    if (furnish(scene, fault)) return scene;
    scene_end(scene);
    return NULL;
}

void scene_end(struct scene *scene) {
    struct engine *engine = scene->engine;
    scene->ended = true;
    list_remove(&scene->in_engine);
    list_append(&engine->ended_scenes, &scene->in_engine);
    objects_abandon_in(scene);
    LIST_EACH(link, &engine->modules) {
        struct module *module = CONTAINER_OF(link, struct module, link);
        if (module->class->scene_ended) module->class->scene_ended(module, scene);
    }
    if (scene->mix) command_free_scene(scene->mix);
    scene->mix = NULL;
}

bool scene_free(struct scene *scene, struct fault *fault) {
    struct engine *engine = scene->engine;
    /* The new scenes are all made first, behind the old ones, so that a failure changes nothing. */
    struct link *last_old = engine->scenes.previous;
    LIST_EACH(link, &engine->clients) {
        if (CONTAINER_OF(link, struct client, in_engine)->scene != scene) continue;
        if (scene_create(engine, NULL, fault)) continue;
        while (last_old->next != &engine->scenes)
            scene_end(CONTAINER_OF(last_old->next, struct scene, in_engine));
        return false;
    }
    struct link *fresh = last_old;
    LIST_EACH(link, &engine->clients) {
        struct client *client = CONTAINER_OF(link, struct client, in_engine);
        if (client->scene != scene) continue;
        fresh = fresh->next;
        client->scene = CONTAINER_OF(fresh, struct scene, in_engine);
    }
    scene_end(scene);
    return true;
}

void scenes_reap(struct engine *engine) {
    LIST_EACH(link, &engine->ended_scenes) {
        struct scene *scene = CONTAINER_OF(link, struct scene, in_engine);
        if (!list_is_empty(&scene->objects)) continue;
        list_remove(link);
        buses_forget(scene);
        monitors_destroy(&scene->monitors);
        free((void *)scene->properties.zones.items);
        free(scene->settings);
        free(scene);
    }
}

bool scene_may_schedule(struct scene *scene, uint64_t at, size_t parts, struct fault *fault) {
    const struct engine *engine = scene->engine;
    at = engine_at(engine, at);
    if (at == AT_ONCE) return true;
    uint64_t now = engine_time(engine);
    if (at <= now) return true;

    tally_advance(&scene->scheduled_parts, now);
    size_t waiting = commands_outstanding_in(scene->mix) + scene->scheduled_parts.count;
    int64_t most = engine->settings->limits.scheduled;
    if ((int64_t)(waiting + parts) >= most)
        return fail(fault, FAULT_LIMIT,
                    "at most %" PRId64 " changes of a scene may wait for their time (scheduled)",
                    most);
    if (parts) tally_add(&scene->scheduled_parts, parts, at + 1);
    return true;
}

void scene_send_event(struct scene *scene, struct client *client, const struct wire_type *type,
                      const void *event) {
    struct outbox *outbox = client && client->outbox.wants_events ? &client->outbox : NULL;
    if (outbox) outbox_event(outbox, type, event);
    monitors_event(&scene->monitors, outbox, type, event);
}
