#include "platform/memory.h"

#include <stdlib.h>

void *os_aligned_alloc(size_t alignment, size_t size) {
    size_t whole = (size + alignment - 1) & ~(alignment - 1);
    return whole < size ? NULL : aligned_alloc(alignment, whole);
}

void os_aligned_free(void *memory) {
    free(memory);
}
