/* A registry is a module that holds only a list, such as that of the open captures. It is made when
 * its first member is, so a feature that is never used is never polled. */
#pragma once

#include "model/core/module.h"

struct core;

struct registry {
    struct module module;
    struct core *core;
    struct link all; /* oldest first */
};

/* The core's one registry of that class. NULL when out of memory. */
struct registry *registry_of(struct core *core, const struct module_class *class);

static inline struct registry *registry_from(struct module *module) {
    return CONTAINER_OF(module, struct registry, module);
}

/* For the class's `destroy`. */
void registry_free(struct module *module);
