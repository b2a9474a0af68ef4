#include "model/engine.h"

#include <stdlib.h>

#include "device/clock.h"
#include "mix/readback.h"
#include "model/acoustics/simulator.h"
#include "model/core/client.h"
#include "model/cues/cues_module.h"
#include "model/devices/devices.h"
#include "model/exchange.h"
#include "model/hearing/hearing.h"
#include "model/scenes/games.h"
#include "model/scenes/membership.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_life.h"
#include "model/scenes/snapshot.h"
#include "model/scenes/tempo.h"
#include "model/sounds/sound.h"
#include "model/voices/voice_pool.h"

enum {
    URGENT_POLL_MILLISECONDS = 1,
    POLL_MILLISECONDS = 5,
    SHUTDOWN_MILLISECONDS = 300, /* the longest wait for the fade, should the clock have stalled */
};

/* ---- Starting ---- */

static bool choose_simd(const struct wire_settings *settings, enum simd *simd,
                        struct fault *fault) {
    *simd = simd_best();
    if (!settings->has.simd) return true;
    const char *name = wire_simd_names[settings->simd];
    if (simd_from_name(name, simd) && simd_supported(*simd)) return true;
    return fail(fault, FAULT_UNSUPPORTED, "simd: this CPU does not have %s; its best is %s", name,
                simd_name(simd_best()));
}

static struct mixer *create_mixer(const struct wire_settings *settings, enum simd simd) {
    return mixer_create(&(struct mixer_options){
        .rate = (int)settings->rate,
        .block = (int)settings->block,
        .layout = (enum layout)settings->layout,
        .limiter = settings->limiter,
        .simd = simd,
        .start_time = (uint64_t)settings->start_time,
    });
}

static bool start_clock(struct core *core, struct fault *fault) {
    const struct clock_options options = {
        .kind = (enum clock_kind)core->settings->clock,
        .rate = core->rate,
        .block = core->block,
        .layout = core->layout,
        .device = core->settings->device,
        .latency = core->settings->latency,
    };
    core->clock = clock_start(core->mixer, &options, fault);
    return core->clock != NULL;
}

static bool start_timer(struct engine *engine, struct fault *fault) {
    engine->poll_timer = malloc(sizeof *engine->poll_timer);
    if (!engine->poll_timer) return fail_no_memory(fault);
    uv_timer_init(engine->core.loop, engine->poll_timer);
    return true;
}

static bool start_modules(struct engine *engine, struct fault *fault) {
    struct core *core = &engine->core;
    if (!jobs_start(&core->jobs, core->loop)) return fail_no_memory(fault);
    if (!games_start(core, fault)) return false;
    if (!sounds_start(core, fault) || !hearing_start(core, fault) || !simulator_start(core, fault))
        return false;
    engine->voices = voice_pool_start(core, fault);
    return engine->voices && tempo_start(core, fault) && snapshots_start(core, fault) &&
           cues_start(core, fault) && start_clock(core, fault) && devices_start(core, fault);
}

struct engine *engine_create(uv_loop_t *loop, const struct wire_settings *settings,
                             struct fault *fault) {
    enum simd simd;
    if (!choose_simd(settings, &simd, fault)) return NULL;
    struct engine *engine = calloc(1, sizeof *engine);
    struct mixer *mixer = engine ? create_mixer(settings, simd) : NULL;
    if (!mixer) {
        free(engine);
        return (void)fail_no_memory(fault), NULL;
    }
    engine->simd = simd;
    core_init(&engine->core, loop, settings, mixer);
    if (renderer_start(&engine->renderer, &engine->core, fault) && start_timer(engine, fault) &&
        start_modules(engine, fault))
        return engine;
    engine_destroy(engine);
    return NULL;
}

/* ---- A turn of the loop ---- */

void engine_end_call(struct engine *engine) {
    struct core *core = &engine->core;
    if (core->manual && queue_open_count(&core->queue)) exchange_commands(core);
}

/* Waking the loop is enough, since each of its turns ends in a flush. */
static void wake(uv_timer_t *timer) {
    (void)timer;
}

static void poll_within(struct engine *engine, uint64_t milliseconds) {
    uv_timer_t *timer = engine->poll_timer;
    if (!uv_is_active((uv_handle_t *)timer) || uv_timer_get_due_in(timer) > milliseconds)
        uv_timer_start(timer, wake, milliseconds, 0);
}

static bool mixer_has_work(const struct engine *engine) {
    const struct core *core = &engine->core;
    return !core->manual && (engine->voices->count || commands_outstanding(core->mixer));
}

void engine_flush(struct engine *engine) {
    struct core *core = &engine->core;
    /* Read before the collection, so that a list's events come before its waiters' answers. */
    uint64_t applied = commands_applied(core->mixer);
    bool wanted = exchange_all(core, engine->voices);
    queue_serve_waiters(&core->queue, core->manual ? core->queue.published : applied);
    enum renderer_state rendering = renderer_work(&engine->renderer, engine->voices);
    if (mixer_has_work(engine)) clock_wake(core->clock);

    if (rendering == RENDERER_BUSY)
        poll_within(engine, 0);
    else if (rendering == RENDERER_WAITING || !list_is_empty(&core->queue.waiters) ||
             !list_is_empty(&engine->voices->unplayed) || engine_is_congested(engine) ||
             engine->shutdown_deadline)
        poll_within(engine, URGENT_POLL_MILLISECONDS);
    else if (wanted || mixer_has_work(engine))
        poll_within(engine, POLL_MILLISECONDS);
}

bool engine_is_congested(const struct engine *engine) {
    return queue_is_congested(&engine->core.queue);
}

bool engine_is_idle(const struct engine *engine) {
    return !engine->voices->count;
}

/* ---- Ending ---- */

void engine_begin_shutdown(struct engine *engine) {
    if (engine->shutdown_deadline) return;
    engine->shutdown_deadline = uv_now(engine->core.loop) + SHUTDOWN_MILLISECONDS;
    command_fade_out(engine->core.mixer);
}

bool engine_has_shut_down(const struct engine *engine) {
    return engine->shutdown_deadline &&
           (engine->core.manual || mixer_read_meters(engine->core.mixer).faded_out ||
            uv_now(engine->core.loop) >= engine->shutdown_deadline);
}

/* With no clock left, mixes into nothing until every object has ended in the ordinary way. */
static void end_everything(struct engine *engine) {
    struct core *core = &engine->core;
    while (!list_is_empty(&core->clients))
        client_close(CONTAINER_OF(core->clients.next, struct client, in_core));
    while (!list_is_empty(&core->scenes))
        scene_end(CONTAINER_OF(core->scenes.next, struct scene, in_core));
    core->manual = true;
    exchange_all(core, engine->voices);
    for (int mixed = 0; mixed < core->rate && !list_is_empty(&core->ended_scenes);
         mixed += core->block) {
        mixer_render(core->mixer, engine->renderer.scratch);
        exchange_all(core, engine->voices);
    }
    queue_serve_waiters(&core->queue, UINT64_MAX);
}

static void free_timer(uv_handle_t *timer) {
    free(timer);
}

void engine_destroy(struct engine *engine) {
    if (!engine) return;
    clock_stop(engine->core.clock);
    engine->core.clock = NULL;
    if (engine->voices) end_everything(engine);
    renderer_stop(&engine->renderer);
    core_destroy(&engine->core);
    scenes_reap(&engine->core);
    if (engine->poll_timer) uv_close((uv_handle_t *)engine->poll_timer, free_timer);
    free(engine);
}
