/* The top of the model: the core, with every module put on it, and the work of one loop turn.
 *
 * Calls change requested values in the model and queue commands for the mixer. Once a loop turn,
 * engine_flush() publishes those commands, and takes back what the mixer has finished with.
 *
 * Each folder of the model uses only those before it: core, scenes, sounds, voices, monitors, and
 * then cues, acoustics, hearing and devices, which do not use each other. */
#pragma once

#include "dsp/simd.h"
#include "model/core/core.h"
#include "model/renderer.h"

struct engine {
    struct core core;
    enum simd simd;
    struct voice_pool *voices;
    struct renderer renderer;
    uv_timer_t *poll_timer;
    uint64_t shutdown_deadline; /* on the loop's clock; 0 until the shutdown begins */
};

struct engine *engine_create(uv_loop_t *loop, const struct wire_settings *settings,
                             struct fault *fault);
void engine_destroy(struct engine *engine);

/* Call once a loop turn, after the calls that were read in it. */
void engine_flush(struct engine *engine);

/* Call after each call that is not part of a batch. Under the manual clock the call takes effect
 * there and then, so that nothing, not even the order in which voices are summed, depends on how
 * many calls were read in one turn. */
void engine_end_call(struct engine *engine);

/* True while the mixer is so far behind that no new call should be run. */
bool engine_is_congested(const struct engine *engine);

/* True with no voice. */
bool engine_is_idle(const struct engine *engine);

/* Fades everything out. */
void engine_begin_shutdown(struct engine *engine);
bool engine_has_shut_down(const struct engine *engine);
