#include "trial.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "platform/memory.h"

enum { LAPS = 200 };

/* With AddressSanitizer, it keeps kernels out of the padding that an aligned block ends in. */
void poison(const void *bytes, size_t size) __asm__("__asan_poison_memory_region")
    __attribute__((weak));

struct allocation {
    struct allocation *next;
    void *memory;
};

static void *must_have(void *memory) {
    if (!memory) abort();
    return memory;
}

void *trial_memory(struct trial *trial, size_t bytes) {
    struct allocation *allocation = must_have(malloc(sizeof *allocation));
    allocation->memory = must_have(os_aligned_alloc(SIMD_ALIGNMENT, bytes ? bytes : 1));
    if (poison) poison((char *)allocation->memory + bytes, -bytes % SIMD_ALIGNMENT);
    allocation->next = trial->allocations;
    trial->allocations = allocation;
    return memset(allocation->memory, 0, bytes);
}

float *trial_noise(struct trial *trial, size_t count) {
    float *noise = trial_memory(trial, count * sizeof *noise);
    for (size_t i = 0; i < count; i++) noise[i] = random_between(&trial->random, -1, 1);
    return noise;
}

int trial_int(struct trial *trial, int low, int high) {
    return low + (int)random_below(&trial->random, high - low + 1);
}

void trial_result(struct trial *trial, const float *values, size_t count) {
    if (!count) return;
    size_t total = trial->result_count + count;
    trial->results = must_have(realloc(trial->results, total * sizeof *values));
    memcpy(trial->results + trial->result_count, values, count * sizeof *values);
    trial->result_count = total;
}

void trial_expect(struct trial *trial, bool references, const char *what) {
    if (!references && !trial->failure) trial->failure = what;
}

bool trial_lap(struct trial *trial, double items) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = time.tv_sec * 1e9 + time.tv_nsec, each = (now - trial->lap_start) / items;
    if (trial->laps == 1 || (trial->laps && each < trial->best_ns)) trial->best_ns = each;
    trial->lap_start = now;
    return trial->laps++ < LAPS;
}

void trial_finish(struct trial *trial) {
    while (trial->allocations) {
        struct allocation *allocation = trial->allocations;
        trial->allocations = allocation->next;
        os_aligned_free(allocation->memory);
        free(allocation);
    }
    free(trial->results);
}
