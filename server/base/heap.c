#include "base/heap.h"

#include <stdlib.h>

void heap_destroy(struct heap *heap) {
    free(heap->entries);
    *heap = (struct heap){0};
}

bool heap_reserve(struct heap *heap, uint32_t count) {
    if (heap->count + count <= heap->capacity) return true;
    uint32_t capacity = 2 * (heap->count + count);
    struct heap_entry *entries = realloc(heap->entries, capacity * sizeof *entries);
    if (!entries) return false;
    heap->entries = entries;
    heap->capacity = capacity;
    return true;
}

/* `order` wraps, so the difference decides. */
static bool comes_before(struct heap_entry a, struct heap_entry b) {
    return a.key != b.key ? a.key < b.key : (int32_t)(a.order - b.order) < 0;
}

static void store(struct heap *heap, uint32_t index, struct heap_entry entry) {
    heap->entries[index] = entry;
    entry.node->index = index;
}

/* Fills the gap at `index` with `entry`, which moves up or down to where it belongs. */
static void sift(struct heap *heap, uint32_t index, struct heap_entry entry) {
    const struct heap_entry *entries = heap->entries;
    for (; index && comes_before(entry, entries[(index - 1) / 2]); index = (index - 1) / 2)
        store(heap, index, entries[(index - 1) / 2]);
    for (uint32_t child; (child = 2 * index + 1) < heap->count; index = child) {
        child += child + 1 < heap->count && comes_before(entries[child + 1], entries[child]);
        if (!comes_before(entries[child], entry)) break;
        store(heap, index, entries[child]);
    }
    store(heap, index, entry);
}

void heap_add(struct heap *heap, struct heap_node *node, uint64_t key) {
    sift(heap, heap->count++, (struct heap_entry){key, node, heap->added++});
}

void heap_remove(struct heap *heap, struct heap_node *node) {
    struct heap_entry last = heap->entries[--heap->count];
    if (last.node != node) sift(heap, node->index, last);
}

bool heap_set_key(struct heap *heap, struct heap_node *node, uint64_t key) {
    if (heap->entries[node->index].key == key) return false;
    sift(heap, node->index, (struct heap_entry){key, node, heap->entries[node->index].order});
    return true;
}
