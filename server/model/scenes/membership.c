#include "model/scenes/membership.h"

#include "model/core/core.h"
#include "model/scenes/object.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_life.h"

bool client_may_enter(const struct client *client, const char *name) {
    if (!client->remote) return true;
    const struct scene *scene = scene_find(client->core, name);
    if (scene && scene->private) return scene == client->scene;
    const struct wire_settings *settings = client->core->settings;
    for (size_t i = 0; i < settings->shared_scenes.count; i++)
        if (strcmp(settings->shared_scenes.items[i], name) == 0) return true;
    return false;
}

static void move_client(struct client *client, struct scene *scene) {
    client->scene = scene;
    list_remove(&client->in_scene);
    list_append(&scene->clients, &client->in_scene);
}

bool client_enter_scene(struct client *client, const char *name, struct fault *fault) {
    if (name && !client_may_enter(client, name))
        return fail(fault, FAULT_DENIED, "scene \"%s\" is not in shared_scenes", name);
    struct scene *scene = name ? scene_find(client->core, name) : NULL;
    if (!scene) scene = scene_create(client->core, name, fault);
    if (scene) move_client(client, scene);
    return scene != NULL;
}

void client_close(struct client *client) {
    struct core *core = client->core;
    list_remove(&client->in_core);
    list_remove(&client->in_scene);
    objects_abandon_owned(client);
    if (client->scene && client->scene->private && list_is_empty(&client->scene->clients))
        scene_end(client->scene);
    LIST_EACH(link, &core->modules) {
        struct module *module = module_at(link);
        if (module->class->client_closed) module->class->client_closed(module, client);
    }
    client_destroy(client);
}

bool scene_free(struct scene *scene, struct fault *fault) {
    struct core *core = scene->core;
    /* The new scenes are all made first, behind the old ones, so that a failure changes nothing. */
    struct link *last_old = core->scenes.previous;
    LIST_EACH(link, &scene->clients) {
        if (scene_create(core, NULL, fault)) continue;
        while (last_old->next != &core->scenes)
            scene_end(CONTAINER_OF(last_old->next, struct scene, in_core));
        return false;
    }
    struct link *fresh = last_old;
    LIST_EACH(link, &scene->clients) {
        fresh = fresh->next;
        move_client(CONTAINER_OF(link, struct client, in_scene),
                    CONTAINER_OF(fresh, struct scene, in_core));
    }
    scene_end(scene);
    return true;
}
