/* Makes sounds into the impulse responses that a scene's convolutions use.
 *
 * A response can be named at once. A worker then resamples and transforms it, and the mixer goes
 * on with the bus's old chain until that is done. The manual clock waits for it. */
#pragma once

#include "model/scenes/effect_list.h"

/* The responses that one change needs, kept alive until its chain has references of its own. */
struct held_responses {
    struct scene_response *items[MOST_INSERTS];
    int count;
    bool is_loading; /* a sound is not ready: ask again later */
};

/* Call before bus_set() or scene_set(), and release `held` afterwards whatever the result. */
bool responses_hold(struct scene *scene, const struct wire_effect *effects, size_t count,
                    struct held_responses *held, struct fault *fault);
void responses_release(struct held_responses *held);

/* For a bank's ready sound. The caller gets a reference, or NULL. */
struct scene_response *response_for_path(struct scene *scene, struct sound *sound, const char *path,
                                         struct fault *fault);
