#include "model/registry.h"

#include <stdlib.h>

#include "model/engine.h"

struct registry *registry_of(struct engine *engine, const struct module_class *class) {
    LIST_EACH(link, &engine->modules) {
        struct module *module = CONTAINER_OF(link, struct module, link);
        if (module->class == class) return registry_from(module);
    }
    struct registry *registry = calloc(1, sizeof *registry);
    if (!registry) return NULL;
    registry->engine = engine;
    list_init(&registry->all);
    engine_add_module(engine, &registry->module, class);
    return registry;
}

void registry_free(struct module *module) {
    free(registry_from(module));
}
