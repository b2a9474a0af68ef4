#include "model/renderer.h"

#include <stdlib.h>

#include "device/clock.h"
#include "model/core/core.h"
#include "model/exchange.h"

enum { STRETCH_NANOSECONDS = 2000000 };

static void forget_client(struct module *module, struct client *client) {
    LIST_EACH(link, &CONTAINER_OF(module, struct renderer, module)->renders) {
        struct render *render = CONTAINER_OF(link, struct render, link);
        if (render->client == client) render->client = NULL;
    }
}

bool renderer_start(struct renderer *renderer, struct core *core, struct fault *fault) {
    static const struct module_class class = {.client_closed = forget_client};
    renderer->core = core;
    list_init(&renderer->renders);
    core_add_module(core, &renderer->module, &class);
    renderer->scratch = calloc((size_t)core->block * core->channels, sizeof(float));
    return renderer->scratch || fail_no_memory(fault);
}

static struct render *first_render(const struct renderer *renderer) {
    if (list_is_empty(&renderer->renders)) return NULL;
    return CONTAINER_OF(renderer->renders.next, struct render, link);
}

static void finish(struct render *render) {
    list_remove(&render->link);
    render->done(render);
}

void renderer_stop(struct renderer *renderer) {
    while (first_render(renderer)) finish(first_render(renderer));
    free(renderer->scratch);
}

void renderer_add(struct renderer *renderer, struct render *render) {
    render->mixed = 0;
    list_append(&renderer->renders, &render->link);
}

static bool mix_block(struct renderer *renderer, struct voice_pool *voices, struct render *render) {
    struct core *core = renderer->core;
    if (!render->mixed && !jobs_are_idle(&core->jobs)) return false;
    if (!exchange_is_settled(core)) return false;
    clock_render(core->clock,
                 render->pcm ? render->pcm + render->mixed * core->channels : renderer->scratch);
    render->mixed += core->block;
    exchange_all(core, voices);
    return true;
}

enum renderer_state renderer_work(struct renderer *renderer, struct voice_pool *voices) {
    struct render *render = first_render(renderer);
    if (!render) return RENDERER_IDLE;

    uint64_t deadline = uv_hrtime() + STRETCH_NANOSECONDS;
    while (render->client && render->mixed < render->frames) {
        if (!mix_block(renderer, voices, render)) return RENDERER_WAITING;
        if (render->mixed < render->frames && uv_hrtime() > deadline) return RENDERER_BUSY;
    }
    finish(render);
    return first_render(renderer) ? RENDERER_BUSY : RENDERER_IDLE;
}
