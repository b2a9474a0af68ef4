#include "world.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "turns.h"

enum { LOOP_CLIPS = 32, GAME_CLIPS = 2000, CLIP_RATE = 44100, WARM_UP_FRAMES = 20 * RATE };

static const char *const names[] = {"pan",  "fast", "lowpass", "reverb",   "hrtf",
                                    "room", "game", "virtual", "building", "fading"};

static int clip_rate(const struct world *world, int index) {
    static const int game_rates[] = {44100, 48000, 44100, 22050};
    return world->scenario == GAME ? game_rates[index % 4] : CLIP_RATE;
}

static int clip_frames(const struct world *world, int index) {
    double seconds = world->scenario == GAME ? 0.1 + 0.8 * index / GAME_CLIPS : 1;
    return (int)(seconds * clip_rate(world, index));
}

void world_clip(const struct world *world, int index, struct clip *clip) {
    struct random random = {index + 1};
    clip->rate = clip_rate(world, index);
    clip->frames = clip_frames(world, index);
    for (int i = 0; i < clip->frames; i++) clip->samples[i] = random_between(&random, -0.5f, 0.5f);
}

static void move(const struct world *world, struct source *source) {
    float angle = source->phase + source->spin * (float)world->next_tick / RATE;
    float stretch = world->scenario == ROOM ? 1.3f : 1;
    float x = source->radius * cosf(angle), z = source->radius * sinf(angle);
    source->position[0] = stretch * x + source->center_x;
    source->position[2] = z + source->center_z;
    source->velocity[0] = -source->spin * stretch * z;
    source->velocity[2] = source->spin * x;
}

static void choose_one_shot(struct world *world, struct source *source) {
    source->clip = (int)random_below(&world->random, GAME_CLIPS);
    source->pitch = exp2f(random_between(&world->random, -2, 2));
    source->offset = 0;
    double seconds = (double)clip_frames(world, source->clip) / clip_rate(world, source->clip);
    source->ends = world->frame + (long)(RATE * seconds / source->pitch);
}

/* Slow one-shots last longer, so a game that has run a while holds more of them than a new one. */
static void join_game_under_way(struct world *world, struct source *source) {
    long began = 0, ends = -WARM_UP_FRAMES;
    while (ends <= 0) {
        choose_one_shot(world, source);
        began = ends, ends += source->ends;
    }
    source->ends = ends;
    source->offset = (double)-began / RATE * source->pitch;
}

static void put_in_building(struct world *world, struct source *source) {
    source->center_x = ((float)random_below(&world->random, ROOMS) + 0.5f) * ROOM_SIDE;
    source->center_z = ((float)random_below(&world->random, ROOMS) + 0.5f) * ROOM_SIDE;
    source->position[1] = (float)random_below(&world->random, STOREYS) * STOREY_HEIGHT + 1.5f;
    source->radius = random_between(&world->random, 1, 3);
    source->spin /= 2;
}

static void create_source(struct world *world, int index) {
    struct source *source = &world->sources[index];
    struct random *random = &world->random;
    bool room = world->scenario == ROOM;
    source->radius = room ? random_between(random, 5, 7) : random_between(random, 2, 20);
    if (world->scenario == VIRTUAL) source->radius += 200; /* out of earshot */
    source->phase = random_between(random, 0, 2 * PI_F);
    source->spin = random_between(random, -1, 1);
    source->position[1] = room ? 2 : random_between(random, -1, 1);
    source->muffling = random_between(random, 0, 1);
    source->clip = index % LOOP_CLIPS;
    source->pitch = random_between(random, 0.8f, 1.25f);
    source->offset = (double)random_below(random, CLIP_RATE) / CLIP_RATE;
    if (room) source->center_x = 10, source->center_z = 7.5f;
    if (world->scenario == BUILDING) put_in_building(world, source);
    if (world->scenario == GAME) join_game_under_way(world, source);
    move(world, source);
}

struct world world_create(const char *scenario, const char *count) {
    struct world world = {.count = (int)strtol(count, NULL, 10)};
    while (world.scenario < COUNT_OF(names) && strcmp(scenario, names[world.scenario]) != 0)
        world.scenario++;
    require(world.scenario < COUNT_OF(names), "no such case");
    require(world.count > 0, "it takes one voice or more");
    world.clips = world.scenario == GAME ? GAME_CLIPS : LOOP_CLIPS;
    world.sources = allocate(world.count, sizeof *world.sources);
    for (int i = 0; i < world.count; i++) create_source(&world, i);
    return world;
}

void world_destroy(struct world *world) {
    free(world->sources);
}

bool world_tick(struct world *world) {
    if (world->frame < world->next_tick) return false;
    for (struct source *source = world->sources; source < world->sources + world->count; source++) {
        move(world, source);
        source->starts = world->scenario == GAME && world->frame >= source->ends;
        if (source->starts) choose_one_shot(world, source);
    }
    world->next_tick += TICK_FRAMES;
    return true;
}

int world_frames_to_tick(const struct world *world, int block) {
    return (int)MAX(1, (world->next_tick - world->frame + block - 1) / block) * block;
}
