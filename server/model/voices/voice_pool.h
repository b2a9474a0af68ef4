/* What the voices of all scenes share, and the module through which voices hear of changes to their
 * scene, their bus and their client. */
#pragma once

#include "model/core/core.h"
#include "model/voices/pose_cache.h"

struct voice_pool {
    struct module module;
    struct pose_cache pose_cache;
    struct link unplayed; /* refused or failed voices, which end at the next flush */
    int64_t count;        /* of layers that the mixer has */
};

/* The core frees the pool. NULL with a fault. */
struct voice_pool *voice_pool_start(struct core *core, struct fault *fault);
