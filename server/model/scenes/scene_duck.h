/* A bus's `duck_scenes`: every other scene sinks while the bus sounds. It lasts only as long as the
 * client that last set it, so that a program that has gone cannot keep the others down. */
#pragma once

#include "model/scenes/bus.h"

struct client;

struct scene_duck {
    struct link link;
    struct bus *bus;
    struct client *client; /* NULL once it has closed, until the mixer has been told */
    struct wire_duck_scenes settings;
};

/* Merges `change` into the bus's settings, or with NULL turns them off. False when out of memory.
 */
bool scene_duck_set(struct bus *bus, struct client *client, const struct wire_duck_scenes *change);

/* That of the bus with this audio half, or NULL. */
const struct scene_duck *scene_duck_find(const struct core *core, const struct mix_bus *mix);
