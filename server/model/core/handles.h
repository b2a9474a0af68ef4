/* The handle table, which names every object that a client can refer to.
 *
 * A handle is a slot's index with the slot's generation above it. The generation goes up when the
 * slot is given up, and a slot that has used up its generations is never used again, so no handle
 * is given out twice. A slot is free, leased to a client, or holds an object
 * (model/scenes/object.h). */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/random.h"
#include "protocol/fault.h"

struct client;
struct object;

enum { HANDLE_INDEX_BITS = 22, HANDLE_MAX_SLOTS = 1 << HANDLE_INDEX_BITS };

struct handle_slot {
    uint32_t generation;
    /* A free slot links to the next free one, and a leased slot to its place among the leases. */
    uint32_t link : HANDLE_INDEX_BITS, is_leased : 1;
    union {
        struct object *object;
        const struct client *lessee;
    };
};

/* `slot` may be NULL. */
static inline bool slot_is_leased_to(const struct handle_slot *slot, const struct client *client) {
    return slot && slot->is_leased && slot->lessee == client;
}

struct handles {
    struct handle_slot *slots;
    uint32_t count, capacity;
    uint32_t first_free, free_count;
    struct random random;
};

/* `seed` decides the first generations, and should differ from daemon to daemon. */
void handles_init(struct handles *handles, uint64_t seed);
void handles_destroy(struct handles *handles);

/* Makes sure that the next `count` calls of handles_take() have a slot. */
bool handles_reserve(struct handles *handles, uint32_t count, struct fault *fault);

/* A new handle, whose slot is empty. */
uint64_t handles_take(struct handles *handles);

/* Makes a handle stale for ever. */
void handles_retire(struct handles *handles, uint64_t handle);

/* NULL when the handle is stale. The address is good until the next handles_reserve(). */
static inline struct handle_slot *handles_slot(const struct handles *handles, uint64_t handle) {
    uint32_t index = handle & (HANDLE_MAX_SLOTS - 1);
    if (index >= handles->count) return NULL;
    struct handle_slot *slot = &handles->slots[index];
    return slot->generation == handle >> HANDLE_INDEX_BITS ? slot : NULL;
}

/* NULL when the handle is stale, or only leased. */
static inline struct object *handles_find(const struct handles *handles, uint64_t handle) {
    const struct handle_slot *slot = handles_slot(handles, handle);
    return slot && !slot->is_leased ? slot->object : NULL;
}
