/* The harness that checks each kernel against its scalar build, and times it.
 *
 * A check is a function that draws a case from trial->random, runs the kernels of trial->simd on
 * it, and hands over the results. The harness calls it with the same seed for each instruction
 * set, and compares. To add a family, write check_NAME.c and define NAME_checks in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/random.h"
#include "dsp/simd.h"

struct trial {
    enum simd simd;
    struct random random;

    /* The harness's own. */
    struct allocation *allocations;
    float *results;
    size_t result_count;
    const char *failure;
    double best_ns, lap_start;
    int laps;
};

/* A list of these ends with {0}. */
struct kernel_check {
    const char *name;
    void (*check)(struct trial *trial); /* either function may be NULL */
    float tolerance;                    /* the largest difference from the scalar results */
    void (*time)(struct trial *trial);  /* while (trial_lap(trial, items)) kernel(...); */
};

/* Zeroed, aligned for any vector, and of the exact size, so that a sanitizer sees overruns. It
 * lasts as long as the trial. */
void *trial_memory(struct trial *trial, size_t bytes);

/* The same, filled with values from -1 to 1. */
float *trial_noise(struct trial *trial, size_t count);

/* From `low` to `high`, both included. */
int trial_int(struct trial *trial, int low, int high);

void trial_result(struct trial *trial, const float *values, size_t count);

/* For what must hold whatever the scalar build does. */
void trial_expect(struct trial *trial, bool references, const char *what);

/* True until enough laps are timed. The best is reported, in nanoseconds for each of `items`. */
bool trial_lap(struct trial *trial, double items);

void trial_finish(struct trial *trial);
