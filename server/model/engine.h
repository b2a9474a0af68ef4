/* All the state of one daemon, as the control thread sees it.
 *
 * Calls change the requested values here and queue commands for the mixer. Once a loop turn,
 * engine_flush() publishes those commands, and takes back what the mixer has finished with. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/layout.h"
#include "base/list.h"
#include "dsp/simd.h"
#include "model/handles.h"
#include "model/jobs.h"
#include "model/module.h"
#include "model/renderer.h"
#include "model/tally.h"
#include "model/voices/pose_cache.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct engine {
    uv_loop_t *loop;
    const struct wire_settings *settings;
    struct jobs jobs;

    int rate, block, channels;
    enum layout layout;
    enum simd simd;
    bool manual; /* the clock moves only on `render` */

    struct mixer *mixer;
    struct clock *clock;
    struct handles handles;
    struct pose_cache pose_cache;
    struct link clients, scenes, modules;
    struct link ended_scenes;    /* whose objects are still fading out */
    struct link unplayed_voices; /* refused or failed: they end at the next flush */
    int64_t voice_count;         /* of layers that the mixer has */
    uint64_t private_scenes_made;

    uint64_t published;   /* the number of the last list of commands */
    struct tally backlog; /* the work, in commands, that the mixer has yet to apply */
    size_t commands_before_open_list;
    struct link waiters;
    uint64_t batch_at;
    uv_timer_t *poll_timer;
    uint64_t shutdown_deadline; /* on the loop's clock; 0 until the shutdown begins */
    struct renderer renderer;

    struct sounds *sounds;
    struct devices *devices;
    struct hearing *hearing;
    struct simulator *simulator;
};

struct engine *engine_create(uv_loop_t *loop, const struct wire_settings *settings,
                             struct fault *fault);
void engine_destroy(struct engine *engine);

void engine_add_module(struct engine *engine, struct module *module,
                       const struct module_class *class);

/* Call once a loop turn, after the calls that were read in it. */
void engine_flush(struct engine *engine);

/* Call after each call that is not part of a batch. Under the manual clock it takes effect there
 * and then, so that nothing, not even the order in which voices are summed, depends on how many
 * calls were read in one turn. */
void engine_end_call(struct engine *engine);

/* The commands between these two land in one block, or at frame `at`. */
void engine_begin_batch(struct engine *engine, bool has_at, uint64_t at);
void engine_end_batch(struct engine *engine);

/* The time for a command that was asked for `at`: the batch's, if that is later. */
static inline uint64_t engine_at(const struct engine *engine, uint64_t at) {
    return at > engine->batch_at ? at : engine->batch_at;
}

/* The number of the list that holds the commands of this loop turn, for engine_has_applied(). */
static inline uint64_t engine_open_list(const struct engine *engine) {
    return engine->published + 1;
}

bool engine_has_applied(const struct engine *engine, uint64_t list);

/* Embed one to hear when the mixer has applied every command so far. */
struct engine_waiter {
    void (*done)(struct engine_waiter *waiter);
    struct link link;
    uint64_t list;
};

void engine_wait(struct engine *engine, struct engine_waiter *waiter);

/* For a command that costs the mixer as much as `commands` ordinary ones more. */
static inline void engine_add_work(struct engine *engine, size_t commands) {
    tally_add(&engine->backlog, commands, engine_open_list(engine));
}

/* The part of a flush that also lies between the blocks of a render: polls the modules, publishes
 * and collects. True if a module wants to be polled again soon. */
bool engine_exchange(struct engine *engine);

/* True if every module is ready for the manual clock's next block. */
bool engine_is_settled(struct engine *engine);

/* True while the mixer is so far behind that no new call should be run. */
bool engine_is_congested(const struct engine *engine);

/* True with no voice. */
bool engine_is_idle(const struct engine *engine);

/* Fades everything out. */
void engine_begin_shutdown(struct engine *engine);
bool engine_has_shut_down(const struct engine *engine);

/* The frames mixed so far. */
uint64_t engine_time(const struct engine *engine);
int engine_latency_frames(const struct engine *engine);
