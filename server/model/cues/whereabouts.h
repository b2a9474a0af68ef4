/* The parameters `distance`, `azimuth` and `elevation`, which a curve reads when the game has set
 * none of that name. No call tells of all that can change them, so the voices that follow them are
 * reviewed at a steady rate. */
#pragma once

#include "model/voices/voice.h"

bool whereabouts_has(const char *name);

/* For a voice with these effective properties. 0 for another name, or a voice with no position. */
float whereabouts_read(const struct scene *scene, const struct voice_properties *effective,
                       const char *name);

struct whereabouts_follower {
    struct link link;
    struct voice *voice;
};

/* Has the voice's watcher told at each review. To stop: list_remove(&follower->link). */
void whereabouts_follow(struct whereabouts_follower *follower, struct voice *voice);

bool whereabouts_start(struct core *core, struct fault *fault);
