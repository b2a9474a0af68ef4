/* The scenes that every engine is given: the same sounds, at the same places and pitches.
 *
 * Sources orbit the listener and move 60 times a second. Most cases loop 32 clips of noise. In
 * "game", each source plays one-shots from 2,000 clips, one after another. In "room", they go round
 * the pillar of a hall, and in "building" each walks round a room of its own (building.h). */
#pragma once

#include <stdbool.h>

#include "base/random.h"

enum { RATE = 48000, BLOCK = 256, TICK_FRAMES = RATE / 60, MAX_CLIP_FRAMES = 48000 };

enum scenario { PAN, FAST, LOWPASS, REVERB, HRTF, ROOM, GAME, VIRTUAL, BUILDING, FADING };

/* The building has so many rooms along each side. Its sizes are in metres. */
enum { ROOMS = 6, STOREYS = 2 };
#define ROOM_SIDE 8.0f
#define STOREY_HEIGHT 3.5f

enum { GAME_STREAMS = 4 }; /* of music, each a second further on than the last */

struct source {
    float position[3], velocity[3];
    int clip;
    double offset; /* seconds into the clip */
    float pitch;
    float muffling; /* 0 to 1, for the low-pass */
    bool starts;    /* it has a new one-shot to play at this tick */

    float center_x, center_z, radius, phase, spin;
    long ends;
};

struct world {
    enum scenario scenario;
    int count, clips;
    struct source *sources;
    long frame, next_tick;
    struct random random;
};

struct clip {
    int rate, frames;
    float samples[MAX_CLIP_FRAMES];
};

static inline bool world_has_acoustics(const struct world *world) {
    return world->scenario == ROOM || world->scenario == BUILDING;
}

/* Exits unless `scenario` is a lower-case name from the enum, and `count` a number. */
struct world world_create(const char *scenario, const char *count);
void world_destroy(struct world *world);

void world_clip(const struct world *world, int index, struct clip *clip);

/* If a tick is due at world->frame, moves the sources and returns true. */
bool world_tick(struct world *world);

/* The frames to mix before the next tick, in whole blocks. */
int world_frames_to_tick(const struct world *world, int block);
