/* A module that is only a list of its members, made when the first one needs it. */
#pragma once

#include "model/module.h"

struct engine;

struct registry {
    struct module module;
    struct engine *engine;
    struct link all; /* oldest first */
};

/* The engine's one registry of that class. NULL when out of memory. */
struct registry *registry_of(struct engine *engine, const struct module_class *class);

static inline struct registry *registry_from(struct module *module) {
    return CONTAINER_OF(module, struct registry, module);
}

/* For the class's `destroy`. */
void registry_free(struct module *module);
