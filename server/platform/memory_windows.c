#include "platform/memory.h"

#include <malloc.h>
#include <stdint.h>

void *os_aligned_alloc(size_t alignment, size_t size) {
    size_t whole = (size + alignment - 1) & ~(alignment - 1);
    return whole < size || whole > PTRDIFF_MAX ? NULL : _aligned_malloc(whole, alignment);
}

void os_aligned_free(void *memory) {
    _aligned_free(memory);
}
