/* Aligned memory, for SIMD. */
#pragma once

#include <stddef.h>

/* `alignment` is a power of two, and `size` may be anything. The memory is not zeroed. NULL when
 * there is none. */
void *os_aligned_alloc(size_t alignment, size_t size) __attribute__((malloc, alloc_size(2)));

/* The only way to free that memory: free() will not do on every system. NULL is harmless. */
void os_aligned_free(void *memory);
