/* What every part of the model shares: the settings, the mixer and its time, the handle table, the
 * workers, the command queue, and the lists of clients, scenes and modules.
 *
 * The core is the model's lowest layer, and knows nothing of sounds or voices. Those are modules
 * (module.h), which the engine (model/engine.h) puts on top. All of it belongs to the control
 * thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/layout.h"
#include "base/list.h"
#include "base/table.h"
#include "model/core/command_queue.h"
#include "model/core/handles.h"
#include "model/core/jobs.h"
#include "model/core/module.h"
#include "model/core/scheduled.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct core {
    uv_loop_t *loop;
    const struct wire_settings *settings;
    struct jobs jobs;
    int rate, block, channels;
    enum layout layout;
    bool manual; /* the clock moves only on `render` */
    float guide; /* the hearing profile's, for the acoustics */

    struct mixer *mixer;
    struct clock *clock;
    struct command_queue queue;
    uint64_t batch_at; /* the time of the batch that is running, or AT_ONCE */
    struct scheduled_changes scheduled;
    float head[4]; /* as `head.set` last gave it, or zeros */

    struct handles handles;
    struct link modules, clients, scenes;
    struct table scenes_by_name;
    int64_t named_scene_count;
    struct link ended_scenes; /* whose objects are still fading out */
    uint64_t private_scenes_made;

    struct table groups, group_members; /* model/scenes/group.h */
    const char *group; /* that the call being run names: what it makes joins that group */
};

/* The core takes over `mixer`. The clock is the caller's to start and stop. */
void core_init(struct core *core, uv_loop_t *loop, const struct wire_settings *settings,
               struct mixer *mixer);

/* Destroys the mixer, the modules and the handle table. Call once the clock has stopped. */
void core_destroy(struct core *core);

void core_add_module(struct core *core, struct module *module, const struct module_class *class);

/* The module whose class has this name, or NULL. It walks the list, so keep it off hot paths. */
struct module *core_find_module(const struct core *core, const char *name);

/* The mixer's time: the frames mixed so far. */
uint64_t core_time(const struct core *core);

/* The commands between these two land in one block, or at frame `at`. */
void core_begin_batch(struct core *core, bool has_at, uint64_t at);
void core_end_batch(struct core *core);

/* The time for a command that was asked for `at`: the batch's time, if that is later. */
static inline uint64_t core_at(const struct core *core, uint64_t at) {
    return at > core->batch_at ? at : core->batch_at;
}
