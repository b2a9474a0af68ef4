/* The mixer: the sum of all scenes, a block at a time.
 *
 * It has two sides. The control thread speaks to it through mix/command.h and reads it through
 * mix/readback.h. Whichever thread holds the clock calls mixer_render, which takes no lock,
 * allocates and frees nothing, and makes no system call. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/layout.h"
#include "dsp/simd.h"

struct mixer;

/* A block is mixed in slices of at most this many frames: a power of two, 32 or more. */
enum { MIX_MAX_SLICE = 256 };

struct mixer_options {
    int rate, block;
    enum layout layout;
    bool limiter;
    enum simd simd;
    uint64_t start_time;
};

/* NULL when out of memory. */
struct mixer *mixer_create(const struct mixer_options *options);

/* Once nothing renders. It frees every scene, with no notices. */
void mixer_destroy(struct mixer *mixer);

/* ---- Any thread ---- */

const struct mixer_options *mixer_get_options(const struct mixer *mixer);
int mixer_latency(const struct mixer *mixer);

/* The first frame of the next block. */
uint64_t mixer_time(const struct mixer *mixer);

/* ---- The thread that holds the clock ---- */

/* Applies what has been published, then mixes one block of interleaved frames. It flushes
 * denormals while it runs, and puts the thread's mode back. */
void mixer_render(struct mixer *mixer, float *output);

/* Applies what has been published, and leaves time where it is: for the manual clock. */
void mixer_apply(struct mixer *mixer);

/* Tells how long the last block took, over how long it lasts. While that stays near 1, the
 * costliest scenes lose effects and voices. The manual clock never calls it. */
void mixer_report_load(struct mixer *mixer, float load);
