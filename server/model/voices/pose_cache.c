#include "model/voices/pose_cache.h"

#include <stdlib.h>
#include <string.h>

enum { GROWTH = 256 };

void pose_cache_destroy(struct pose_cache *pose_cache) {
    free(pose_cache->all);
}

void pose_cache_put(struct pose_cache *pose_cache, const struct cached_pose *cached) {
    size_t index = cached->handle & (HANDLE_MAX_SLOTS - 1);
    if (index >= pose_cache->count) {
        size_t count = index + index / 16 + GROWTH;
        struct cached_pose *all = realloc(pose_cache->all, count * sizeof *all);
        if (!all) return;
        memset(all + pose_cache->count, 0, (count - pose_cache->count) * sizeof *all);
        *pose_cache = (struct pose_cache){all, count};
    }
    pose_cache->all[index] = *cached;
}

void pose_cache_remove(struct pose_cache *pose_cache, uint64_t handle) {
    struct cached_pose *cached = pose_cache_find(pose_cache, handle);
    if (cached) cached->handle = 0;
}
