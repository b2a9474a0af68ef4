#include "probes.h"

#include "base/numbers.h"
#include "crowd.h"
#include "platform/clocks.h"

static int compare(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static double percentile(double *values, int count, double percent) {
    qsort(values, count, sizeof *values, compare);
    return values[(int)ceil(count * percent / 100) - 1];
}

static void report(const char *name, double value) {
    printf("%s %g\n", name, value);
}

/* Each block is charged with the messages that came before it, and the events that followed. */
void probe_evenness(struct driver *driver) {
    enum { BLOCKS = 5000, STARTS_A_SECOND = 500 };
    struct crowd crowd = crowd_create(driver, world_create("pan", "1024"));
    crowd_start(&crowd, 0, crowd.world.count);
    crowd_run(&crowd, RUN_FRAMES);
    pinna_sound shot = pinna_sound_load_tone(driver->client, 440, 0.2, NULL);
    driver_sync(driver);
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    double spent[BLOCKS], before = driver_daemon_ns(driver);
    for (long block = 0, started = 0; block < BLOCKS; block++) {
        crowd_tick(&crowd);
        for (; started <
               crowd.world.next_tick * STARTS_A_SECOND / RATE - RUN_FRAMES * STARTS_A_SECOND / RATE;
             started++) {
            options.position = pinna_xyz(random_between(&crowd.world.random, -9, 9), 0, -3);
            options.pitch = random_between(&crowd.world.random, 0.8f, 1.25f);
            require(pinna_play(driver->client, shot, &options).id != 0, "a voice did not start");
        }
        crowd_render(&crowd, NULL, BLOCK);
        double after = driver_daemon_ns(driver);
        spent[block] = after - before, before = after;
    }
    report("evenness", percentile(spent, BLOCKS, 99.9) / percentile(spent, BLOCKS, 50));
    crowd_destroy(&crowd);
}

void probe_game_side(struct driver *driver) {
    enum { ROUNDS = 301, PLAYS = 100 };
    struct crowd crowd = crowd_create(driver, world_create("fast", "1024"));
    crowd_start(&crowd, 0, crowd.world.count);
    crowd_run(&crowd, RUN_FRAMES);
    double frames[ROUNDS], plays[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        driver_daemon_ns(driver); /* a sleeping daemon costs more to write to */
        double before = (double)os_now_ns();
        pinna_set_transforms(driver->client, crowd.transforms, crowd.world.count);
        pinna_flush(driver->client);
        frames[round] = (double)os_now_ns() - before;
        driver_render(driver, NULL, BLOCK);
    }
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.position = pinna_xyz(1, 0, -3), options.volume = 0.5f, options.pitch = 1.1f;
    for (int round = 0; round < ROUNDS; round++) {
        crowd_stop(&crowd);
        double before = (double)os_now_ns();
        for (int i = 0; i < PLAYS; i++)
            require(pinna_play(driver->client, crowd.clips[0], &options).id != 0, "a play failed");
        plays[round] = ((double)os_now_ns() - before) / PLAYS;
    }
    report("transforms_us", percentile(frames, ROUNDS, 50) / 1000);
    report("play_us", percentile(plays, ROUNDS, 50) / 1000);
    crowd_destroy(&crowd);
}

/* How much the daemon's resident memory has grown since the last call, once it has mixed a while.
 */
static double growth(struct driver *driver, double *last, int frames) {
    driver_sync(driver);
    driver_render(driver, NULL, frames);
    double before = *last;
    *last = driver_daemon_resident_bytes(driver);
    return *last - before;
}

void probe_memory(struct driver *driver, const char *stereo_file) {
    enum { SOUNDS = 10, SECONDS = 20, STREAMS = 16 };
    driver_render(driver, NULL, RUN_FRAMES);
    double resident = driver_daemon_resident_bytes(driver);
    for (int i = 0; i < SOUNDS; i++) pinna_sound_load_tone(driver->client, 440 + i, SECONDS, NULL);
    report("sample_bytes", growth(driver, &resident, BLOCK) / (SOUNDS * SECONDS * RATE));

    pinna_sound_options streamed = PINNA_SOUND_OPTIONS_INIT;
    streamed.stream = 1;
    for (int i = 0; i < STREAMS; i++)
        pinna_play(driver->client, pinna_sound_load(driver->client, stereo_file, &streamed), NULL);
    report("stream_mb", growth(driver, &resident, 4 * RATE) / STREAMS / 1e6);
}

/* The caller knows when it started the daemon, on the same clock. */
void probe_first_sound(struct driver *driver, const char *file) {
    float stereo[2 * BLOCK];
    pinna_sound sound = pinna_sound_load(driver->client, file, NULL);
    driver_sync(driver);
    pinna_play(driver->client, sound, NULL);
    driver_render(driver, stereo, BLOCK);
    require(stereo[BLOCK] != 0, "the first sound is silent");
    printf("%.6f\n", os_now());
}

void probe_loading(struct driver *driver, const char *folder, int count) {
    double start = os_now();
    for (int i = 0; i < count; i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%d.wav", folder, i);
        pinna_sound_load(driver->client, path, NULL);
    }
    driver_sync(driver);
    report("loading_ms", (os_now() - start) * 1e3);
    require(driver_ask(driver, "stats", "sounds") == count, "a file did not load");
}

void probe_voice_memory(struct driver *driver, const char *scenario) {
    struct crowd crowd = crowd_create(driver, world_create(scenario, "16384"));
    double resident = driver_daemon_resident_bytes(driver);
    crowd_start(&crowd, 0, crowd.world.count);
    crowd_run(&crowd, 2 * TICK_FRAMES);
    report(crowd.world.scenario == HRTF ? "binaural_voice_bytes" : "voice_bytes",
           growth(driver, &resident, BLOCK) / crowd.world.count);
    crowd_destroy(&crowd);
}

/* Asks for the mixer's time over and over, until the voice's end event tells which frame was its
 * first. The answer that first showed that frame as mixed is an upper bound. */
static double time_to_first_frame(struct driver *driver, pinna_sound one_frame) {
    enum { MAX_SIGHTINGS = 256 };
    int64_t times[MAX_SIGHTINGS] = {0}, ended = INT64_MAX;
    double seen[MAX_SIGHTINGS] = {0};
    pinna_play(driver->client, one_frame, NULL);
    double flushed = (double)os_now_ns();
    for (int last = 0; times[last] < ended; os_sleep(20e-6)) {
        pinna_stats stats = PINNA_STATS_INIT;
        require(pinna_get_stats(driver->client, &stats, PATIENCE, &driver->error) == PINNA_OK,
                driver->error.message);
        if (stats.time > times[last]) {
            require(++last < MAX_SIGHTINGS, "a voice never ended");
            times[last] = stats.time, seen[last] = (double)os_now_ns();
        }
        pinna_event event = PINNA_EVENT_INIT;
        while (pinna_poll_event(driver->client, &event))
            if (event.type == PINNA_EVENT_VOICE_ENDED) ended = event.time;
    }
    int first = 0;
    while (times[first] < ended) first++;
    return seen[first] - flushed;
}

void probe_latency(struct driver *driver) {
    enum { TRIALS = 400 };
    pinna_sound one_frame = pinna_sound_load_pcm(driver->client, &(float){0.5f}, 1, RATE, 1, NULL);
    driver_sync(driver);
    struct random random = {1};
    double waits[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        os_sleep(1e-6 * random_below(&random, 1000000 * BLOCK / RATE)); /* anywhere in a block */
        waits[trial] = time_to_first_frame(driver, one_frame);
    }
    report("latency_ms", percentile(waits, TRIALS, 99) / 1e6);
}

void probe_idle(struct driver *driver) {
    enum { SECONDS = 3 };
    os_sleep(0.2);
    double before = driver_daemon_ns(driver);
    os_sleep(SECONDS);
    report("idle_percent", (driver_daemon_ns(driver) - before) / (SECONDS * 1e9) * 100);
    report("idle_mb", driver_daemon_resident_bytes(driver) / 1e6);
}
