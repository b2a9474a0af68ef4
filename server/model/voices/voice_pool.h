/* What the voices of all scenes share, and the module through which voices hear of changes to their
 * scene and their bus. */
#pragma once

#include "model/core/core.h"
#include "model/voices/pose_cache.h"

struct voice;

struct voice_pool {
    struct module module;
    struct core *core;
    struct pose_cache pose_cache;
    struct link unplayed; /* refused or failed voices, which end at the next flush */
    int64_t count;        /* of layers that the mixer has */
};

/* The core frees the pool. NULL with a fault. */
struct voice_pool *voice_pool_start(struct core *core, struct fault *fault);

/* Checks the daemon's limit `voices` for `layers` more in a scene. At the limit, the scene that is
 * furthest over its share gives way: `surplus` is then its voice to steal, and else NULL. */
bool voice_pool_find_space(struct scene *scene, int64_t layers, struct voice **surplus,
                           struct fault *fault);
