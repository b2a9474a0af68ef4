/* The line protocol between tools/bench/run and each engine's program. The engines take turns, so
 * that all meet the same load on the machine.
 *
 * A program prints one line that names the engine when it is ready. For each line that it then
 * reads, it mixes for a moment and prints its best run's CPU nanoseconds per voice per frame. At
 * the end of its input it checks its work, and exits with 0 if that was sound. */
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "world.h"

enum {
    RUN_FRAMES = 25 * BLOCK, /* exactly 8 ticks */
    TONE_FRAMES = 32 * BLOCK,
};

static inline void require(bool holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "%s\n", problem);
    exit(1);
}

/* Simulation and decoding come in bursts, so a short run could fall between two. In the building,
 * a run is one side of the listener's round. */
static inline int run_frames(const struct world *world) {
    if (world->scenario == BUILDING) return 30 * RUN_FRAMES;
    return world->scenario == ROOM || world->scenario == GAME ? 8 * RUN_FRAMES : RUN_FRAMES;
}

/* Zeroed. Exits when out of memory. */
void *allocate(size_t count, size_t size);

/* `run` advances the world by about run_frames(), and returns the CPU nanoseconds that it took. */
void take_turns(const char *name, struct world *world, double (*run)(void *engine), void *engine);

/* For each line "HZ PITCH" read, has `play` render TONE_FRAMES of stereo from a clip of that tone
 * at 44.1 kHz, and writes them as raw floats. */
void play_tones(void (*play)(void *engine, const struct clip *clip, float pitch, float *stereo),
                void *engine);

double mean_square(const float *samples, size_t count);
