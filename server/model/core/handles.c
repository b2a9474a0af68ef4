#include "model/core/handles.h"

#include <stdlib.h>

#include "base/numbers.h"

/* Generations start in the lower half of their range, so each slot can be reused a billion times or
 * more. The last generation still gives a handle below 2^53. */
#define LAST_GENERATION 0x7fffffffu
#define LAST_FIRST_GENERATION (LAST_GENERATION / 2)

enum { FIRST_CAPACITY = 256 };

void handles_init(struct handles *handles, uint64_t seed) {
    *handles = (struct handles){.random = {seed}};
}

void handles_destroy(struct handles *handles) {
    free(handles->slots);
}

bool handles_reserve(struct handles *handles, uint32_t count, struct fault *fault) {
    if (count <= handles->free_count) return true;
    uint64_t needed = (uint64_t)handles->count + count - handles->free_count;
    if (needed <= handles->capacity) return true;
    if (needed > HANDLE_MAX_SLOTS)
        return fail(fault, FAULT_LIMIT, "all %d handles are in use", HANDLE_MAX_SLOTS);

    uint32_t capacity = MAX(handles->capacity, FIRST_CAPACITY);
    while (capacity < needed) capacity *= 2;
    struct handle_slot *slots = realloc(handles->slots, capacity * sizeof *slots);
    if (!slots) return fail_no_memory(fault);
    handles->slots = slots;
    handles->capacity = capacity;
    return true;
}

uint64_t handles_take(struct handles *handles) {
    uint32_t index;
    if (handles->free_count) {
        index = handles->first_free;
        handles->first_free = handles->slots[index].link;
        handles->free_count--;
    } else {
        index = handles->count++;
        uint32_t generation = 1 + random_below(&handles->random, LAST_FIRST_GENERATION);
        handles->slots[index] = (struct handle_slot){.generation = generation};
    }
    return (uint64_t)handles->slots[index].generation << HANDLE_INDEX_BITS | index;
}

static void retire_slot(struct handles *handles, struct handle_slot *slot) {
    *slot = (struct handle_slot){.generation = slot->generation + 1, .link = handles->first_free};
    if (slot->generation > LAST_GENERATION) return;
    handles->first_free = (uint32_t)(slot - handles->slots);
    handles->free_count++;
}

void handles_retire(struct handles *handles, uint64_t handle) {
    retire_slot(handles, handles_slot(handles, handle));
}
