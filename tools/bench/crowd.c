#include "crowd.h"

#include "base/numbers.h"
#include "building.h"

enum { MAX_VOICES = 32768, STARTS_BETWEEN_SYNCS = 1024 };

#define SLOW_FADE 86400 /* seconds: it outlasts the benchmark, and hardly changes the level */

static const char *const buses[] = {"effects", "dialogue", "music"};

struct crowd crowd_create(struct driver *driver, struct world world) {
    pinna_client *client = driver->client;
    bool binaural = world.scenario == HRTF || world_has_acoustics(&world);
    pinna_scene_set_max_voices(client, MAX_VOICES);
    pinna_scene_set_doppler(client, 1);
    pinna_scene_set_quality(client,
                            world.scenario == FAST ? PINNA_QUALITY_FAST : PINNA_QUALITY_HIGH);
    pinna_scene_set_spatial(client, binaural ? PINNA_SPATIAL_HRTF : PINNA_SPATIAL_PAN);
    if (world.scenario == GAME)
        for (size_t i = 0; i < COUNT_OF(buses); i++)
            pinna_bus_set_volume(client, buses[i], 0.5f, 0);

    struct crowd crowd = {driver,
                          world,
                          allocate(world.clips, sizeof *crowd.clips),
                          allocate(world.count, sizeof *crowd.transforms),
                          {0}};
    if (world.scenario == BUILDING) crowd.door = building_add(client);
    struct clip *clip = allocate(1, sizeof *clip);
    for (int i = 0; i < world.clips; i++) {
        world_clip(&world, i, clip);
        crowd.clips[i] = driver_load(driver, clip);
    }
    free(clip);
    driver_render(driver, NULL, RUN_FRAMES); /* lets the settings settle */
    return crowd;
}

void crowd_destroy(struct crowd *crowd) {
    free(crowd->transforms);
    free(crowd->clips);
    world_destroy(&crowd->world);
}

static void *read_items(FILE *file, size_t count, size_t size) {
    void *items = allocate(count, size);
    require(fread(items, size, count, file) == count, "the level's file is cut short");
    return items;
}

void crowd_add_level(struct crowd *crowd, const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, "cannot open the level's file");
    struct {
        uint32_t vertices, triangles;
        float absorption, scattering;
        pinna_vec3 listener;
    } *level = read_items(file, 1, sizeof *level);
    pinna_vec3 *vertices = read_items(file, level->vertices, sizeof *vertices);
    uint32_t *indices = read_items(file, level->triangles, 3 * sizeof *indices);
    fclose(file);

    pinna_material material = PINNA_MATERIAL_INIT;
    material.scattering = level->scattering;
    for (int band = 0; band < PINNA_BANDS; band++) material.absorption[band] = level->absorption;
    pinna_mesh_options options = PINNA_MESH_OPTIONS_INIT;
    options.materials = &material, options.material_count = 1;
    pinna_client *client = crowd->driver->client;
    pinna_mesh mesh =
        pinna_mesh_add(client, vertices, level->vertices, indices, level->triangles, &options);
    require(mesh.id != 0, "the level was not sent");
    pinna_listener_move(client, level->listener, pinna_xyz(0, 0, -1), pinna_xyz(0, 1, 0),
                        pinna_xyz(0, 0, 0));
    driver_sync(crowd->driver);
    free(indices), free(vertices), free(level);
}

void crowd_add_streams(struct crowd *crowd, const char *path) {
    pinna_sound_options streamed = PINNA_SOUND_OPTIONS_INIT;
    streamed.stream = 1;
    pinna_sound music = pinna_sound_load(crowd->driver->client, path, &streamed);
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1, options.bus = "music";
    for (int i = 0; i < GAME_STREAMS; i++)
        options.offset = i, pinna_play(crowd->driver->client, music, &options);
    driver_sync(crowd->driver);
}

void crowd_add_reverb(struct crowd *crowd) {
    pinna_reverb reverb = PINNA_REVERB_INIT;
    reverb.wet = 0.5f;
    pinna_scene_set_reverb(crowd->driver->client, &reverb);
}

static pinna_vec3 vector(const float values[3]) {
    return (pinna_vec3){values[0], values[1], values[2]};
}

static void start(struct crowd *crowd, int index) {
    const struct source *source = &crowd->world.sources[index];
    enum scenario scenario = crowd->world.scenario;
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = scenario != GAME;
    options.pitch = source->pitch;
    options.offset = source->offset;
    options.position = vector(source->position);
    options.velocity = vector(source->velocity);
    options.attenuation = PINNA_ATTENUATION_INVERSE;
    if (scenario == LOWPASS) options.lowpass = lerpf(8000, 500, source->muffling);
    if (scenario == REVERB || scenario == GAME) options.reverb_send = 0.3f;
    if (scenario == GAME) options.bus = buses[index % COUNT_OF(buses)];
    pinna_voice voice = pinna_play(crowd->driver->client, crowd->clips[source->clip], &options);
    require(voice.id != 0, "a voice did not start");
    if (scenario == FADING) pinna_voice_set_volume(crowd->driver->client, voice, 0.5f, SLOW_FADE);
    crowd->transforms[index].handle = voice.id;
}

void crowd_start(struct crowd *crowd, int first, int count) {
    for (int i = 1; i <= count; i++) {
        start(crowd, first + i - 1);
        if (i % STARTS_BETWEEN_SYNCS == 0) driver_sync(crowd->driver), driver_sync(crowd->driver);
    }
}

void crowd_stop(struct crowd *crowd) {
    pinna_stop_all(crowd->driver->client, NULL, 0);
    driver_render(crowd->driver, NULL, 4 * BLOCK);
}

void crowd_tick(struct crowd *crowd) {
    struct world *world = &crowd->world;
    double seconds = (double)world->next_tick / RATE;
    if (!world_tick(world)) return;
    pinna_set_frame_time(crowd->driver->client, seconds);
    if (world->scenario == BUILDING) building_animate(crowd->driver->client, crowd->door, seconds);
    for (int i = 0; i < world->count; i++) {
        if (world->sources[i].starts) start(crowd, i);
        crowd->transforms[i].position = vector(world->sources[i].position);
        crowd->transforms[i].velocity = vector(world->sources[i].velocity);
        crowd->transforms[i].flags = PINNA_TRANSFORM_POSITION | PINNA_TRANSFORM_VELOCITY;
    }
    require(pinna_set_transforms(crowd->driver->client, crowd->transforms, world->count) ==
                PINNA_OK,
            "transforms were not sent");
}

void crowd_render(struct crowd *crowd, float *stereo, int frames) {
    driver_render(crowd->driver, stereo, frames);
    crowd->world.frame += frames;
}

double crowd_run(struct crowd *crowd, int frames) {
    double before = driver_daemon_ns(crowd->driver);
    for (long end = crowd->world.frame + frames; crowd->world.frame < end;) {
        crowd_tick(crowd);
        crowd_render(crowd, NULL, world_frames_to_tick(&crowd->world, BLOCK));
    }
    return driver_daemon_ns(crowd->driver) - before;
}
