/* Pinna's side of the benchmark, for a daemon that tools/bench/run has started.
 *
 *     pinna_driver SOCKET PID mix CASE VOICES [FILE]     FILE: the level, or the game's music
 *     pinna_driver SOCKET PID tones high|fast
 *     pinna_driver SOCKET PID evenness|game-side|latency|idle
 *     pinna_driver SOCKET PID memory|first-sound FILE
 *     pinna_driver SOCKET PID loading FOLDER COUNT
 *     pinna_driver SOCKET PID voice-memory pan|hrtf
 *     pinna_driver SOCKET PID convert FROM TO */
#include <string.h>

#include "probes.h"
#include "roll_call.h"

#define OLDEST_ACOUSTICS 0.2 /* seconds */

static double run(void *engine) {
    struct crowd *crowd = engine;
    double spent = crowd_run(crowd, run_frames(&crowd->world));
    if (!world_has_acoustics(&crowd->world)) return spent;
    require(driver_ask(crowd->driver, "stats", "acoustics_age") <= OLDEST_ACOUSTICS,
            "a source's acoustics are over 200 ms old");
    return spent;
}

static void mix(struct driver *driver, const char *name, const char *count, const char *file) {
    struct crowd crowd = crowd_create(driver, world_create(name, count));
    enum scenario scenario = crowd.world.scenario;
    double power = 0;
    if (scenario == ROOM) crowd_add_level(&crowd, file);
    /* A room's tails and a limiter keep the whole from being the sum of its parts. */
    if (world_has_acoustics(&crowd.world) || scenario == GAME || scenario == VIRTUAL)
        crowd_start(&crowd, 0, crowd.world.count);
    else
        power = roll_call(&crowd);
    if (scenario == GAME) crowd_add_streams(&crowd, file);
    if (scenario == GAME || scenario == REVERB) crowd_add_reverb(&crowd);
    crowd_run(&crowd, 2 * TICK_FRAMES); /* from here on, every voice is in motion */
    take_turns("Pinna", &crowd.world, run, &crowd);
    roll_call_again(&crowd, power);
    crowd_destroy(&crowd);
}

static void play_tone(void *engine, const struct clip *clip, float pitch, float *stereo) {
    struct driver *driver = engine;
    pinna_sound sound = driver_load(driver, clip);
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.pitch = pitch;
    pinna_voice voice = pinna_play(driver->client, sound, &options);
    driver_render(driver, stereo, TONE_FRAMES);
    pinna_voice_stop(driver->client, voice, 0);
    pinna_sound_free(driver->client, sound);
    driver_render(driver, NULL, 2 * BLOCK);
}

static void tones(struct driver *driver, const char *quality) {
    bool fast = strcmp(quality, "fast") == 0;
    pinna_scene_set_quality(driver->client, fast ? PINNA_QUALITY_FAST : PINNA_QUALITY_HIGH);
    play_tones(play_tone, driver);
}

static void convert(struct driver *driver, const char *from, const char *to) {
    pinna_sound sound = pinna_sound_load(driver->client, from, NULL);
    driver_check(driver, pinna_sound_save(driver->client, sound, to, PATIENCE, &driver->error));
}

int main(int argc, char **argv) {
    require(argc >= 4, "usage: pinna_driver SOCKET PID JOB ...");
    struct driver driver = driver_connect(argv[1], (int)strtol(argv[2], NULL, 10));
    const char *job = argv[3], *first = argc > 4 ? argv[4] : "", *second = argc > 5 ? argv[5] : "";
    if (strcmp(job, "mix") == 0)
        mix(&driver, first, second, argc > 6 ? argv[6] : "");
    else if (strcmp(job, "tones") == 0)
        tones(&driver, first);
    else if (strcmp(job, "convert") == 0)
        convert(&driver, first, second);
    else if (strcmp(job, "evenness") == 0)
        probe_evenness(&driver);
    else if (strcmp(job, "game-side") == 0)
        probe_game_side(&driver);
    else if (strcmp(job, "memory") == 0)
        probe_memory(&driver, first);
    else if (strcmp(job, "first-sound") == 0)
        probe_first_sound(&driver, first);
    else if (strcmp(job, "loading") == 0)
        probe_loading(&driver, first, (int)strtol(second, NULL, 10));
    else if (strcmp(job, "voice-memory") == 0)
        probe_voice_memory(&driver, first);
    else if (strcmp(job, "latency") == 0)
        probe_latency(&driver);
    else if (strcmp(job, "idle") == 0)
        probe_idle(&driver);
    else
        require(false, "no such job");
    pinna_disconnect(driver.client);
    return 0;
}
