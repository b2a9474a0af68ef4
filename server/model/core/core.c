#include "model/core/core.h"

#include <string.h>

#include "device/clock.h"
#include "mix/readback.h"

static uint64_t random_seed(void) {
    uint64_t seed = 0;
    uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL);
    return seed ^ uv_hrtime();
}

void core_init(struct core *core, uv_loop_t *loop, const struct wire_settings *settings,
               struct mixer *mixer) {
    *core = (struct core){
        .loop = loop,
        .settings = settings,
        .rate = (int)settings->rate,
        .block = (int)settings->block,
        .layout = (enum layout)settings->layout,
        .channels = layout_channels((enum layout)settings->layout),
        .manual = settings->clock == WIRE_CLOCK_MANUAL,
        .mixer = mixer,
    };
    queue_init(&core->queue, mixer);
    handles_init(&core->handles, random_seed());
    list_init(&core->modules);
    list_init(&core->clients);
    list_init(&core->scenes);
    list_init(&core->ended_scenes);
}

static void destroy_modules(struct core *core) {
    while (!list_is_empty(&core->modules)) {
        struct module *module = CONTAINER_OF(core->modules.previous, struct module, link);
        list_remove(&module->link);
        if (module->class->destroy) module->class->destroy(module);
    }
}

void core_destroy(struct core *core) {
    mixer_destroy(core->mixer);
    destroy_modules(core);
    jobs_stop(&core->jobs);
    table_clear(&core->scenes_by_name);
    table_clear(&core->groups);
    table_clear(&core->group_members);
    scheduled_destroy(&core->scheduled);
    handles_destroy(&core->handles);
}

void core_add_module(struct core *core, struct module *module, const struct module_class *class) {
    module->class = class;
    list_append(&core->modules, &module->link);
}

struct module *core_find_module(const struct core *core, const char *name) {
    LIST_EACH(link, &core->modules) {
        struct module *module = module_at(link);
        if (module->class->name && strcmp(module->class->name, name) == 0) return module;
    }
    return NULL;
}

uint64_t core_time(const struct core *core) {
    if (core->clock) clock_wake(core->clock);
    return mixer_time(core->mixer);
}

void core_begin_batch(struct core *core, bool has_at, uint64_t at) {
    core->batch_at = has_at ? at : AT_ONCE;
}

void core_end_batch(struct core *core) {
    core->batch_at = AT_ONCE;
}
