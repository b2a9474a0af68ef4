#include "model/core/registry.h"

#include <stdlib.h>

#include "model/core/core.h"

struct registry *registry_of(struct core *core, const struct module_class *class) {
    LIST_EACH(link, &core->modules) {
        struct module *module = module_at(link);
        if (module->class == class) return registry_from(module);
    }
    struct registry *registry = calloc(1, sizeof *registry);
    if (!registry) return NULL;
    registry->core = core;
    list_init(&registry->all);
    core_add_module(core, &registry->module, class);
    return registry;
}

void registry_free(struct module *module) {
    free(registry_from(module));
}
