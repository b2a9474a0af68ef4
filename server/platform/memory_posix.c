#include "platform/memory.h"

#include <stdlib.h>

#include "platform/minmax.h"

void *os_aligned_alloc(size_t alignment, size_t size) {
    void *memory;
    return posix_memalign(&memory, MAX(alignment, sizeof memory), size) == 0 ? memory : NULL;
}

void os_aligned_free(void *memory) {
    free(memory);
}
