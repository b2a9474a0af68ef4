/* How the engine starts and ends. engine_flush.c is its traffic with the mixer. */
#include "model/engine.h"

#include <stdlib.h>

#include "device/clock.h"
#include "mix/readback.h"
#include "model/client.h"
#include "model/devices/devices.h"
#include "model/hearing/hearing.h"
#include "model/scenes/scene.h"
#include "model/sounds/sound.h"

/* How long a shutdown waits for the fade, should the clock have stalled. */
enum { SHUTDOWN_MILLISECONDS = 300 };

static bool choose_simd(struct engine *engine, struct fault *fault) {
    engine->simd = simd_best();
    if (!engine->settings->has.simd) return true;
    const char *name = wire_simd_names[engine->settings->simd];
    if (simd_from_name(name, &engine->simd) && simd_supported(engine->simd)) return true;
    return fail(fault, FAULT_UNSUPPORTED, "simd: this CPU does not have %s; its best is %s", name,
                simd_name(simd_best()));
}

static bool start_mixer(struct engine *engine, struct fault *fault) {
    engine->mixer = mixer_create(&(struct mixer_options){
        .rate = engine->rate,
        .block = engine->block,
        .layout = engine->layout,
        .limiter = engine->settings->limiter,
        .simd = engine->simd,
        .start_time = (uint64_t)engine->settings->start_time,
    });
    return engine->mixer || fail_no_memory(fault);
}

static bool start_clock(struct engine *engine, struct fault *fault) {
    const struct clock_options options = {
        .kind = (enum clock_kind)engine->settings->clock,
        .rate = engine->rate,
        .block = engine->block,
        .layout = engine->layout,
        .device = engine->settings->device,
        .latency = engine->settings->latency,
    };
    engine->clock = clock_start(engine->mixer, &options, fault);
    return engine->clock != NULL;
}

static bool start_timer(struct engine *engine, struct fault *fault) {
    engine->poll_timer = malloc(sizeof *engine->poll_timer);
    if (!engine->poll_timer) return fail_no_memory(fault);
    uv_timer_init(engine->loop, engine->poll_timer);
    return true;
}

static uint64_t random_seed(void) {
    uint64_t seed = 0;
    uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL);
    return seed ^ uv_hrtime();
}

static bool start_parts(struct engine *engine, struct fault *fault) {
    if (!renderer_init(&engine->renderer, engine->block, engine->channels))
        return fail_no_memory(fault);
    return choose_simd(engine, fault) && start_timer(engine, fault) && start_mixer(engine, fault) &&
           sounds_start(engine, fault) && hearing_start(engine, fault) &&
           start_clock(engine, fault) && devices_start(engine, fault);
}

struct engine *engine_create(uv_loop_t *loop, const struct wire_settings *settings,
                             struct fault *fault) {
    struct engine *engine = malloc(sizeof *engine);
    if (!engine) return (void)fail_no_memory(fault), NULL;
    *engine = (struct engine){
        .loop = loop,
        .settings = settings,
        .rate = (int)settings->rate,
        .block = (int)settings->block,
        .layout = (enum layout)settings->layout,
        .channels = layout_channels((enum layout)settings->layout),
        .manual = settings->clock == WIRE_CLOCK_MANUAL,
    };
    jobs_init(&engine->jobs, loop);
    handles_init(&engine->handles, random_seed());
    list_init(&engine->clients);
    list_init(&engine->scenes);
    list_init(&engine->ended_scenes);
    list_init(&engine->modules);
    list_init(&engine->unplayed_voices);
    list_init(&engine->waiters);
    if (start_parts(engine, fault)) return engine;
    engine_destroy(engine);
    return NULL;
}

void engine_add_module(struct engine *engine, struct module *module,
                       const struct module_class *class) {
    module->class = class;
    list_append(&engine->modules, &module->link);
}

void engine_begin_shutdown(struct engine *engine) {
    if (engine->shutdown_deadline) return;
    engine->shutdown_deadline = uv_now(engine->loop) + SHUTDOWN_MILLISECONDS;
    command_fade_out(engine->mixer);
}

bool engine_has_shut_down(const struct engine *engine) {
    return engine->shutdown_deadline &&
           (engine->manual || mixer_read_meters(engine->mixer).faded_out ||
            uv_now(engine->loop) >= engine->shutdown_deadline);
}

/* With no clock left, mixes into nothing until every object has ended in the ordinary way. */
static void end_everything(struct engine *engine) {
    while (!list_is_empty(&engine->clients))
        client_close(CONTAINER_OF(engine->clients.next, struct client, in_engine));
    while (!list_is_empty(&engine->scenes))
        scene_end(CONTAINER_OF(engine->scenes.next, struct scene, in_engine));
    engine->manual = true;
    engine_exchange(engine);
    for (int mixed = 0; mixed < engine->rate && !list_is_empty(&engine->ended_scenes);
         mixed += engine->block) {
        mixer_render(engine->mixer, engine->renderer.scratch);
        engine_exchange(engine);
    }
    LIST_EACH(link, &engine->waiters) {
        struct engine_waiter *waiter = CONTAINER_OF(link, struct engine_waiter, link);
        list_remove(link);
        waiter->done(waiter);
    }
}

static void destroy_modules(struct engine *engine) {
    while (!list_is_empty(&engine->modules)) {
        struct module *module = CONTAINER_OF(engine->modules.previous, struct module, link);
        list_remove(&module->link);
        if (module->class->destroy) module->class->destroy(module);
    }
}

static void free_timer(uv_handle_t *timer) {
    free(timer);
}

void engine_destroy(struct engine *engine) {
    if (!engine) return;
    clock_stop(engine->clock);
    engine->clock = NULL;
    if (engine->mixer) end_everything(engine);
    renderer_destroy(&engine->renderer);
    if (engine->mixer) mixer_destroy(engine->mixer);
    destroy_modules(engine);
    scenes_reap(engine);
    if (engine->sounds) sounds_stop(engine);
    if (engine->poll_timer) uv_close((uv_handle_t *)engine->poll_timer, free_timer);
    pose_cache_destroy(&engine->pose_cache);
    handles_destroy(&engine->handles);
    free(engine);
}

bool engine_is_idle(const struct engine *engine) {
    return !engine->voice_count;
}

uint64_t engine_time(const struct engine *engine) {
    if (engine->clock) clock_wake(engine->clock);
    return mixer_time(engine->mixer);
}

int engine_latency_frames(const struct engine *engine) {
    return mixer_latency(engine->mixer);
}
