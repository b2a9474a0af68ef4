/* A module is a feature that hooks into the layers below it, which never call it by name.
 *
 * A module embeds `struct module`, and joins with core_add_module(), at start-up or when it is
 * first needed. Hooks are called in the order in which the modules joined. */
#pragma once

#include <stdbool.h>

#include "base/list.h"

struct bus;
struct client;
struct fault;
struct module;
struct scene;
struct state_dump;
struct wire_scene_properties;

/* Any of these may be NULL. */
struct module_class {
    const char *name; /* for core_find_module() */

    /* Before the commands of each loop turn are published, and between the blocks of a render: keep
     * it cheap. Returns true to be polled again within milliseconds even if nothing plays. */
    bool (*poll)(struct module *module);

    /* Asked before each block of the manual clock, once its commands are applied. False holds the
     * render up, without blocking the loop, until a later turn says true. Commands sent from here
     * land in that block. */
    bool (*is_settled)(struct module *module);

    /* The scene has its audio half, and no bus yet. False ends the scene. */
    bool (*scene_created)(struct module *module, struct scene *scene, struct fault *fault);

    /* `change` has been merged into the scene's settings. In a batch with a time, most of it has
     * only been scheduled, and this is called again when that time comes. */
    void (*scene_changed)(struct module *module, struct scene *scene,
                          const struct wire_scene_properties *change);

    /* The bus can now be found by its name. */
    void (*bus_created)(struct module *module, struct bus *bus);

    /* The bus has been made, or its settings have changed. */
    void (*bus_changed)(struct module *module, struct bus *bus);

    /* The bus is about to be freed: move whatever uses it to its parent. */
    void (*bus_freed)(struct module *module, struct bus *bus);

    /* The objects of the scene or client have been abandoned. Drop what else points to it. */
    void (*scene_ended)(struct module *module, struct scene *scene);
    void (*client_closed)(struct module *module, struct client *client);

    /* Adds what the module keeps for the scene to a state dump (model/monitors/state_dump.h). */
    void (*describe)(struct module *module, struct scene *scene, struct state_dump *dump);

    /* After the last client and scene, and once the mixer has stopped; the latest to join first. */
    void (*destroy)(struct module *module);
};

struct module {
    const struct module_class *class;
    struct link link;
};

static inline struct module *module_at(struct link *link) {
    return CONTAINER_OF(link, struct module, link);
}
