/* A part of the model that wants to hear what the engine does. It embeds `struct module`, and
 * joins with engine_add_module(), at start-up or when it is first needed. */
#pragma once

#include <stdbool.h>

#include "base/list.h"

struct client;
struct module;
struct scene;
struct state_dump;

/* Any of these may be NULL. */
struct module_class {
    /* Before each engine_flush() publishes, and between the blocks of a render: keep it cheap.
     * Returns true to be polled again within milliseconds even if nothing plays. */
    bool (*poll)(struct module *module);

    /* Asked before each block of the manual clock, once its commands are applied. False holds the
     * render up, without blocking the loop, until a later turn says true. Commands sent from here
     * land in that block. */
    bool (*is_settled)(struct module *module);

    /* After their objects were abandoned. Forget the pointer: drop the state that hangs on it. */
    void (*scene_ended)(struct module *module, struct scene *scene);
    void (*client_closed)(struct module *module, struct client *client);

    /* Tells what it keeps for the scene, as calls (model/scenes/snapshot.h). */
    void (*describe)(struct module *module, struct scene *scene, struct state_dump *dump);

    /* After the last client and scene, and once the mixer has stopped; the latest to join first. */
    void (*destroy)(struct module *module);
};

struct module {
    const struct module_class *class;
    struct link link;
};
