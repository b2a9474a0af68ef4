/* The pose cache holds what `transforms` needs of each ordinary positional voice, in one cache
 * line.
 *
 * Entries lie side by side, by the index of their handles, so that moving thousands of voices never
 * touches the voices themselves. While a voice has an entry, that is where its pose is kept. A
 * voice with none (it has layers, or no position yet, or memory was short) is moved the slow
 * way. */
#pragma once

#include "mix/command.h"
#include "model/core/handles.h"

struct scene;

struct cached_pose {
    uint64_t handle; /* 0 when unused */
    const struct scene *scene;
    struct mix_voice *mix;
    struct pose pose;
};

struct pose_cache {
    struct cached_pose *all;
    size_t count;
};

void pose_cache_destroy(struct pose_cache *pose_cache);

/* Adds or replaces an entry. When out of memory, adds none. */
void pose_cache_put(struct pose_cache *pose_cache, const struct cached_pose *cached);

/* Harmless for a handle that has no entry. */
void pose_cache_remove(struct pose_cache *pose_cache, uint64_t handle);

static inline struct cached_pose *pose_cache_find(const struct pose_cache *pose_cache,
                                                  uint64_t handle) {
    size_t index = handle & (HANDLE_MAX_SLOTS - 1);
    bool found = handle && index < pose_cache->count && pose_cache->all[index].handle == handle;
    return found ? &pose_cache->all[index] : NULL;
}
