/* A walk from a small room, through a door, into a hall where a bell rings. */
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "common/command.h"
#include "common/output.h"
#include "common/stage.h"

enum { RATE = 48000, FRAMES_A_SECOND = 60 };
static const float EAR_HEIGHT = 1.6f, STRIDE = 0.7f, WALL = 0.2f;
static const pinna_vec3 BELL = {-6, 2, -9};

/* The small room lies at z > 0, and the hall at z < 0. The doorway is from x = -0.5 to 0.5. */
static const struct {
    float low[3], high[3];
    const char *material;
} WALLS[] = {
    {{-2, -0.2f, 0}, {2, 0, 5}, "carpet"},       {{-2, 2.5f, 0}, {2, 2.7f, 5}, "plaster"},
    {{-2.2f, 0, 0}, {-2, 2.5f, 5}, "wood"},      {{2, 0, 0}, {2.2f, 2.5f, 5}, "wood"},
    {{-2, 0, 5}, {2, 2.5f, 5.2f}, "curtain"},    {{-10, 0, -0.2f}, {-0.5f, 8, 0}, "plaster"},
    {{0.5f, 0, -0.2f}, {10, 8, 0}, "plaster"},   {{-0.5f, 2.1f, -0.2f}, {0.5f, 8, 0}, "plaster"},
    {{-10, -0.2f, -24}, {10, 0, 0}, "wood"},     {{-10, 8, -24}, {10, 8.2f, 0}, "wood"},
    {{-10.2f, 0, -24}, {-10, 8, 0}, "stone"},    {{10, 0, -24}, {10.2f, 8, 0}, "stone"},
    {{-10, 0, -24.2f}, {10, 8, -24}, "curtain"}, {{-3.5f, 0, -12}, {-1.5f, 8, -10}, "stone"},
};

/* At `seconds` the walker is here, and has just said this. */
static const struct stop {
    float seconds, x, z;
    float door; /* 0 shut to 1 open */
    bool claps;
    const char *words;
} STOPS[] = {
    {0, 1.6f, 2.4f, 0, false, "You are in a small carpeted room. A bell rings beyond the door."},
    {1, 1.6f, 2.4f, 0, true, "A clap: the room is dry."},
    {2, 1.6f, 2.4f, 0, false, "You walk to the door."},
    {4, 0, 1.6f, 0, false, "It opens, and the bell comes through the doorway."},
    {5, 0, 1.6f, 1, false, NULL},
    {7, 0, 1.6f, 1, false, "You step into the hall. The bell is on your left."},
    {12, 0.6f, -5, 1, true, "A clap: the hall rings."},
    {14, 0.6f, -5, 1, false, "You walk on, and a pillar hides the bell."},
    {21, 1, -14, 1, true, "One more clap."},
    {24, 1, -14, 1, false, NULL},
};

struct walk {
    pinna_client *client;
    pinna_mesh door;
    pinna_sound step, clap;
    pinna_vec3 position;
    float since_step;
    int steps;
};

/* A burst of noise through a low-pass of this share, dying away in `seconds`. */
static void burst(float *samples, int count, float seconds, float brightness) {
    struct random random = {1};
    float state = 0;
    for (int i = 0; i < count; i++) {
        state = lerpf(state, random_between(&random, -1, 1), brightness);
        samples[i] = 0.5f * state / sqrtf(brightness) * expf(-7 * i / (seconds * RATE));
    }
}

static void bell(float *samples, int count) {
    static const float partials[] = {523, 1049, 1256, 1570, 2110, 2830, 4190};
    for (int i = 0; i < count; i++) {
        float seconds = (float)i / RATE, sum = 0;
        for (size_t k = 0; k < COUNT_OF(partials); k++)
            sum += sinf(2 * PI_F * partials[k] * seconds) * expf(-(6.0f + 2 * k) * seconds);
        samples[i] = 0.12f * sum;
    }
}

static bool make_sounds(struct walk *walk) {
    float *samples = malloc(RATE * sizeof *samples);
    if (!samples) return complain("out of memory"), false;
    burst(samples, RATE / 10, 0.08f, 0.08f);
    walk->step = pinna_sound_load_pcm(walk->client, samples, RATE / 10, RATE, 1, NULL);
    burst(samples, RATE / 10, 0.04f, 0.6f);
    walk->clap = pinna_sound_load_pcm(walk->client, samples, RATE / 10, RATE, 1, NULL);
    bell(samples, RATE);
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1;
    options.position = BELL;
    options.volume = 1.5f;
    options.attenuation = PINNA_ATTENUATION_INVERSE;
    pinna_play(walk->client, pinna_sound_load_pcm(walk->client, samples, RATE, RATE, 1, NULL),
               &options);
    free(samples);
    return true;
}

static void build_level(struct walk *walk) {
    pinna_mesh_options options = PINNA_MESH_OPTIONS_INIT;
    for (size_t i = 0; i < COUNT_OF(WALLS); i++) {
        const float *low = WALLS[i].low, *high = WALLS[i].high;
        options.material = WALLS[i].material;
        pinna_mesh_add_box(
            walk->client,
            (pinna_vec3){(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2},
            (pinna_vec3){high[0] - low[0], high[1] - low[1], high[2] - low[2]}, &options);
    }
    options.material = "wood";
    walk->door = pinna_mesh_add_box(walk->client, (pinna_vec3){0, 1.05f, -WALL / 2},
                                    (pinna_vec3){1, 2.1f, WALL / 4}, &options);
}

static void play_near(const struct walk *walk, pinna_sound sound, pinna_vec3 where, float volume) {
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.relative = 1;
    options.position = where;
    options.volume = volume;
    pinna_play(walk->client, sound, &options);
}

static void move(struct walk *walk, const struct stop *from, float seconds) {
    const struct stop *to = from + 1;
    float share = (seconds - from->seconds) / (to->seconds - from->seconds);
    pinna_vec3 position = {lerpf(from->x, to->x, share), EAR_HEIGHT, lerpf(from->z, to->z, share)};
    walk->since_step += hypotf(position.x - walk->position.x, position.z - walk->position.z);
    walk->position = position;
    pinna_listener_move(walk->client, position, (pinna_vec3){0, 0, -1}, (pinna_vec3){0, 1, 0},
                        (pinna_vec3){0, 0, 0});
    if (walk->since_step > STRIDE) {
        walk->since_step = 0;
        play_near(walk, walk->step, (pinna_vec3){walk->steps++ % 2 ? 0.1f : -0.1f, -EAR_HEIGHT, 0},
                  0.4f);
    }
    /* The door slides into the wall. */
    float slide = lerpf(from->door, to->door, share);
    pinna_mesh_set_transform(walk->client, walk->door,
                             (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, slide, 0, 0, 1});
}

static void perform(struct stage *stage, struct walk *walk, double seconds) {
    for (const struct stop *stop = STOPS; stop < STOPS + COUNT_OF(STOPS) - 1; stop++) {
        if (stop->words && !stage->session->json) say("%s", stop->words);
        fflush(stdout);
        if (stop->claps) play_near(walk, walk->clap, (pinna_vec3){0, -0.3f, -0.4f}, 0.8f);
        while (stage->seconds < stop[1].seconds) {
            move(walk, stop, (float)stage->seconds);
            if (!stage_advance(stage, 1.0 / FRAMES_A_SECOND) || stage->seconds >= seconds) return;
        }
    }
}

static int run(struct session *session, const struct arguments *arguments) {
    double seconds = STOPS[COUNT_OF(STOPS) - 1].seconds;
    if (!arguments_number(arguments, "seconds", 0.001, 86400, &seconds)) return EXIT_USAGE;
    struct stage stage;
    if (!stage_open(&stage, session, REACH_OWN_SCENE, arguments_option(arguments, "out")))
        return EXIT_FAILED;
    struct walk walk = {.client = session->client,
                        .position = {STOPS[0].x, EAR_HEIGHT, STOPS[0].z}};
    build_level(&walk);
    move(&walk, STOPS, 0);
    stage.failed = !session_settle(session) || !make_sounds(&walk);
    if (!stage.failed) perform(&stage, &walk, seconds);
    return stage_close(&stage) ? EXIT_DONE : EXIT_FAILED;
}

const struct command demo_rooms_command = {
    .name = "demo rooms",
    .usage = "",
    .summary = "walk from a small room, through a door, into a hall",
    .details =
        "It takes 24 seconds and needs no files. A line of text tells each part of the walk.",
    .options = {{"out", "FILE", "render to this file instead"},
                {"seconds", "N", "stop after so long"}},
    .run = run,
};
