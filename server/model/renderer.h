/* The renderer runs the manual clock: it mixes the blocks that `render` calls ask for.
 *
 * Renders take turns, and each is mixed in short stretches, so that the loop goes on serving other
 * clients. The model does the same work between all blocks, so where a stretch happens to end
 * changes nothing that is heard. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/core/module.h"

struct core;
struct voice_pool;

struct render {
    const struct client *client; /* when it leaves, the render is cut short */
    int64_t frames;              /* whole blocks */
    float *pcm;                  /* space for `frames`, or NULL to discard them */
    void (*done)(struct render *render);

    int64_t mixed;
    struct link link;
};

struct renderer {
    struct module module;
    struct core *core;
    struct link renders;
    float *scratch; /* one block */
};

enum renderer_state {
    RENDERER_IDLE,
    RENDERER_BUSY,    /* it can go on at once */
    RENDERER_WAITING, /* for a job or a module */
};

bool renderer_start(struct renderer *renderer, struct core *core, struct fault *fault);

/* Cuts short the renders that are left. */
void renderer_stop(struct renderer *renderer);

void renderer_add(struct renderer *renderer, struct render *render);

/* Mixes one stretch, and calls `done` for each render that is complete. */
enum renderer_state renderer_work(struct renderer *renderer, struct voice_pool *voices);
