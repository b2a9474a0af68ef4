/* sync, render, stats, transforms and handles.lease. */
#include "model/engine.h"

#include <stdlib.h>

#include "api/pcm.h"
#include "api/session.h"
#include "device/clock.h"
#include "mix/readback.h"
#include "model/acoustics/simulator.h"
#include "model/core/client.h"
#include "model/scenes/membership.h"
#include "model/sounds/sound.h"
#include "model/voices/transforms.h"
#include "model/voices/voice_pool.h"

struct pending_sync {
    struct queue_waiter waiter;
    struct call *call;
};

static void answer_sync(struct queue_waiter *waiter) {
    struct call *call = CONTAINER_OF(waiter, struct pending_sync, waiter)->call;
    const struct core *core = call->core;
    uint64_t time = core_time(core);
    call_reply(call, &(struct wire_sync_result){
                         .time = (int64_t)time,
                         .monotonic_ns = core->clock ? clock_monotonic_ns(core->clock, time)
                                                     : (int64_t)uv_hrtime(),
                     });
}

void api_sync(struct call *call, const struct wire_sync *params) {
    (void)params;
    struct pending_sync *pending = call_allocate(call, sizeof *pending);
    if (!pending) return;
    *pending = (struct pending_sync){{.done = answer_sync}, call};
    queue_wait(&call->core->queue, &pending->waiter);
    call_defer(call);
}

struct pending_render {
    struct render render;
    struct call *call;
};

static size_t pcm_bytes(const struct core *core, int64_t frames) {
    return (size_t)frames * core->channels * sizeof(float);
}

static void answer_render(struct render *render) {
    struct call *call = CONTAINER_OF(render, struct pending_render, render)->call;
    const struct wire_render *params = call->params;
    float *pcm = render->pcm;
    call_reply(call,
               &(struct wire_render_result){
                   .frames = render->mixed,
                   .time = (int64_t)core_time(call->core),
                   .pcm = pcm_encode(pcm, pcm_bytes(call->core, render->mixed), params->format),
                   .has.pcm = pcm != NULL,
               });
    free(pcm);
}

static bool prepare_render(const struct core *core, const struct wire_render *params,
                           struct render *render, struct fault *fault) {
    if (!core->manual) return fail(fault, FAULT_UNSUPPORTED, "it needs --clock manual");
    double most = core->settings->limits.render_seconds;
    if ((double)params->frames > most * core->rate)
        return fail(fault, FAULT_LIMIT, "frames must be at most %.0f: %g s (render_seconds)",
                    floor(most * core->rate), most);
    render->frames = (params->frames + core->block - 1) / core->block * core->block;
    if (params->discard) return true;
    render->pcm = malloc(pcm_bytes(core, render->frames) + 1);
    return render->pcm || fail_no_memory(fault);
}

void api_render(struct call *call, const struct wire_render *params) {
    struct pending_render *pending = call_allocate(call, sizeof *pending);
    if (!pending) return;
    *pending = (struct pending_render){{.client = call->client, .done = answer_render}, call};
    struct fault fault;
    if (!prepare_render(call->core, params, &pending->render, &fault)) {
        call_fail(call, &fault);
        return;
    }
    renderer_add(&call->session->all->engine->renderer, &pending->render);
    call_defer(call);
}

static int compare_costs(const void *left, const void *right) {
    const struct wire_scene_cost *a = left, *b = right;
    return (a->load < b->load) - (a->load > b->load);
}

/* Fills `costs`, which has space for every scene, and returns how many the client may see. */
static size_t list_costs(const struct client *client, float load, struct wire_scene_cost *costs) {
    size_t count = 0;
    LIST_EACH(link, &client->core->scenes) {
        const struct scene *scene = CONTAINER_OF(link, struct scene, in_core);
        if (!client_may_enter(client, scene->name)) continue;
        struct scene_reading reading = scene_read(scene->mix);
        costs[count] = (struct wire_scene_cost){.load = load * reading.share,
                                                .audible = reading.audible,
                                                .shed = reading.shed,
                                                .shed_buses = reading.shed_buses,
                                                .suspended = reading.suspended};
        memcpy(costs[count++].name, scene->name, sizeof costs->name);
    }
    qsort(costs, count, sizeof *costs, compare_costs);
    return count;
}

void api_stats(struct call *call, const struct wire_stats *params) {
    (void)params;
    const struct engine *engine = call->session->all->engine;
    struct core *core = call->core;
    struct mixer_meters meters = mixer_read_meters(core->mixer);
    struct clock_status clock;
    clock_get_status(core->clock, &clock);
    struct wire_scene_cost *costs = call_allocate(call, list_length(&core->scenes) * sizeof *costs);
    if (!costs) return;
    call_reply(call, &(struct wire_stats_result){
                         .time = (int64_t)core_time(core),
                         .clients = (int64_t)list_length(&core->clients),
                         .scenes = (int64_t)list_length(&core->scenes),
                         .sounds = sounds_count(core),
                         .sound_bytes = sounds_bytes(core),
                         .voices = engine->voices->count,
                         .audible = meters.audible,
                         .shed = meters.shed,
                         .underruns = (int64_t)clock.underruns,
                         .load = clock.load,
                         .load_peak = clock.load_peak,
                         .peak = meters.peak,
                         .acoustics_age = acoustics_result_age(core),
                         .simd = (enum wire_simd)engine->simd,
                         .clock = (enum wire_clock)clock.kind,
                         .device = clock.device,
                         .has.device = *clock.device != 0,
                         .scene_load = clock.load * scene_read(call->scene->mix).share,
                         .scene_ducked = scene_read_gains(call->scene->mix).ducked,
                         .scene_costs = {costs, list_costs(call->client, clock.load, costs)},
                     });
}

void api_transforms(struct call *call, const struct wire_transforms *params) {
    struct fault fault;
    call_answer(call, transforms_apply(call->client, call->scene, params, &fault), NULL, &fault);
}

void api_handles_lease(struct call *call, const struct wire_handles_lease *params) {
    struct fault fault;
    if (!client_may_own(call->client, params->count, &fault)) {
        call_fail(call, &fault);
        return;
    }
    uint64_t *handles = call_allocate(call, (size_t)params->count * sizeof *handles);
    if (!handles) return;
    const struct wire_handles_lease_result result = {.handles = {handles, (size_t)params->count}};
    call_answer(call, client_lease(call->client, handles, params->count, &fault), &result, &fault);
}
