/* The `effects` list of a bus or a scene: from the wire's form to the mixer's. */
#pragma once

#include "base/list.h"
#include "mix/inserts.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct bus;
struct scene;
struct sound;

/* An impulse response that a scene's lists can name. It lasts while any chain uses it, so it
 * outlives its sound's handle. model/sounds/responses.h makes them. */
struct scene_response {
    struct impulse_response mix;
    struct scene *scene; /* NULL once that is gone */
    struct link in_scene;
    struct sound *sound;
    size_t bytes;

    /* A call names it by its sound's handle. A bank's has a path, and for `handle` a serial number,
     * which tells one version of the file from the next. */
    uint64_t handle;
    char *path;
};

/* NULL when the scene has none by that name. */
struct scene_response *scene_response_find(const struct scene *scene,
                                           const struct wire_cue_sound *name);
void scene_responses_forget(struct scene *scene);

/* Checks the limit `effect_bytes`, for `list` on `bus` (NULL: a new one) and so many bytes more. */
bool effect_list_fits(const struct scene *scene, const struct mix_bus *bus, struct inserts list,
                      size_t more, struct fault *fault);

/* Checks a list for `bus`, with the parent that it is about to have, or with NULL for the scene. */
bool effect_list_convert(const struct scene *scene, const struct bus *bus,
                         const struct wire_effect *effects, size_t count,
                         struct insert_settings inserts[MOST_INSERTS], struct fault *fault);

/* Makes a stored list say what is heard: each default is filled in, and a compressor whose side
 * chain has been freed has a ratio of 1. */
void effect_list_settle(const struct scene *scene, const struct wire_effect *effects, size_t count);

bool effect_lists_are_equal(const struct wire_effect *a, size_t a_count,
                            const struct wire_effect *b, size_t b_count);

/* Such as "eq (peak, +6 dB at 1000 Hz), drive". */
void effect_list_describe(const struct wire_effect *effects, size_t count, char *text, size_t size);
