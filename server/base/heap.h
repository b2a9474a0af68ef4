/* A binary min-heap whose members can be removed, or given a new key, wherever they lie. Of members
 * with equal keys, the one that was added first comes first. A zeroed heap is empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Embed one in each member. */
struct heap_node {
    uint32_t index;
};

struct heap_entry {
    uint64_t key;
    struct heap_node *node;
    uint32_t order; /* of its arrival. It is here so that a comparison need not visit the member */
};

struct heap {
    struct heap_entry *entries; /* the least is first */
    uint32_t count, capacity, added;
};

void heap_destroy(struct heap *heap);

/* Makes sure of the memory for `count` more members. */
bool heap_reserve(struct heap *heap, uint32_t count);

void heap_add(struct heap *heap, struct heap_node *node, uint64_t key);
void heap_remove(struct heap *heap, struct heap_node *node);

/* Returns whether the key differs from the one that the member had. */
bool heap_set_key(struct heap *heap, struct heap_node *node, uint64_t key);
