/* The daily work of a game, under the manual clock. */
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>

#include "game.h"

#define TONE_RMS (0.5 / sqrt(2))

void scenario_flat(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_voice voice = pinna_play_2d(client, pinna_sound_load_tone(client, 375, 9, NULL), -1, 0);
    double level[2];
    listen_to(client, 2, level);
    CHECK(fabs(level[0] - TONE_RMS) < 0.001 && level[1] < 1e-6);

    OK(pinna_voice_move_2d(client, voice, 10, 21)); /* one step down the screen */
    for (int heading = -270; heading <= 450; heading += 60) {
        OK(pinna_listener_move_2d(client, 10, 20, (float)heading));
        listen_to(client, 64, level);
        listen_to(client, 2, level);
        double angle = (sin(heading * M_PI / 180) + 1) * M_PI / 4;
        CHECK(fabs(level[0] - TONE_RMS * cos(angle)) < 0.001 &&
              fabs(level[1] - TONE_RMS * sin(angle)) < 0.001);
    }
    CHECK(pinna_2d_side(1, 2).y == -2);
    settle(client);
    pinna_disconnect(client);
}

static bool is_readable(int descriptor, double seconds) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, (int)(seconds * 1000)) == 1;
}

void scenario_events(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    int descriptor = pinna_descriptor(client);
    CHECK(!is_readable(descriptor, 0));
    pinna_sound tone = pinna_sound_load_tone(client, 440, 0.01, NULL);
    OK(pinna_flush(client));
    CHECK(is_readable(descriptor, PATIENCE));
    pinna_event event = await_event(client, PINNA_EVENT_SOUND_LOADED);
    CHECK(event.handle == tone.id && event.count == 480 && !is_readable(descriptor, 0));

    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.at = 100, options.tag = "first";
    pinna_voice first = pinna_play(client, tone, &options);
    options.after = first, options.tag = NULL, options.delay = 0.001, options.loop = 1;
    pinna_voice second = pinna_play(client, tone, &options);
    OK(pinna_voice_stop_at(client, second, 0, 2000));
    OK(pinna_render(client, NULL, 16 * BLOCK, PATIENCE, &error));
    CHECK(is_readable(descriptor, 0) && pinna_estimate_time(client) == 16 * BLOCK);
    CHECK(pinna_poll_event(client, &event) && event.type == PINNA_EVENT_VOICE_ENDED);
    CHECK(event.handle == first.id && event.time == 580 && strcmp(event.text, "first") == 0);
    CHECK(pinna_poll_event(client, &event) && event.handle == second.id);
    CHECK(event.reason == PINNA_ENDED_STOPPED && event.time >= 2000 &&
          !pinna_poll_event(client, &event));

    pinna_voice lost = pinna_play_3d(client, tone, pinna_xyz(NAN, 0, 0));
    event = await_event(client, PINNA_EVENT_ERROR);
    CHECK(event.code == PINNA_INVALID && event.handle == lost.id && strstr(event.text, "position"));
    CHECK(pinna_voice_set_attenuation(client, first, 99) == PINNA_INVALID);
    CHECK(await_event(client, PINNA_EVENT_ERROR).code == PINNA_INVALID);
    CHECK(pinna_voice_stop(client, (pinna_voice){0}, 0) == PINNA_STALE_HANDLE);
    OK(pinna_voice_stop(client, first, 0));
    settle(client);

    enum { MISTAKES = 50000 }; /* more than the queue holds */
    for (int i = 0; i < MISTAKES; i++) pinna_scene_set_quality(client, -1);
    int64_t told = 0, counted = 0;
    while (pinna_poll_event(client, &event)) {
        told += event.type == PINNA_EVENT_ERROR;
        counted += event.count;
    }
    CHECK(counted > 0 && told + counted == MISTAKES);
    pinna_disconnect(client);
}

static void check_feed(pinna_client *client) {
    static float pcm[RATE];
    for (int i = 0; i < RATE; i++) pcm[i] = 0.25f;
    pinna_feed feed = pinna_feed_open(client, RATE, 2, 0.1);
    uint32_t accepted, buffered;
    OK(pinna_feed_offer(client, feed, pcm, 1000, 2, &accepted, &buffered, PATIENCE, &error));
    CHECK(accepted == 1000 && buffered == 1000);
    OK(pinna_feed_write(client, feed, pcm, RATE / 2, 2));
    pinna_event event = await_event(client, PINNA_EVENT_ERROR);
    CHECK(event.code == PINNA_LIMIT && event.handle == feed.id && event.count == RATE / 10 - 1000);

    pinna_recording recording;
    OK(pinna_record_start(client, NULL, NULL, &recording, PATIENCE, &error));
    pinna_voice voice = pinna_play(client, pinna_feed_sound(feed), NULL);
    OK(pinna_render(client, NULL, 16 * BLOCK, PATIENCE, &error));
    CHECK(await_event(client, PINNA_EVENT_FEED_LOW).handle == feed.id);
    OK(pinna_feed_end(client, feed));
    OK(pinna_render(client, NULL, 16 * BLOCK, PATIENCE, &error));
    CHECK(await_event(client, PINNA_EVENT_VOICE_ENDED).handle == voice.id);
    pinna_audio audio = PINNA_AUDIO_INIT;
    OK(pinna_record_take(client, recording, &audio, PATIENCE, &error));
    CHECK(audio.frames == 32 * BLOCK && audio.channels == 2 && audio.rate == RATE);
    CHECK(audio.pcm[2 * 2000] == 0.25f && audio.pcm[2 * 8000] == 0);
    pinna_audio_free(&audio);
    CHECK(await_event(client, PINNA_EVENT_RECORD_ENDED).handle == recording.id);
}

/* The working folder has door.wav, and the daemon takes messages of 1 MiB. */
void scenario_sounds(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_sound_options options = PINNA_SOUND_OPTIONS_INIT;
    options.stream = 1;
    pinna_sound door = pinna_sound_load(client, "door.wav", &options);
    pinna_sound_info info = PINNA_SOUND_INFO_INIT;
    OK(pinna_sound_wait(client, door, &info, PATIENCE, &error));
    CHECK(info.stream && info.frames == 4800 && info.rate == RATE && info.channels == 1 &&
          info.duration == 0.1);
    OK(pinna_sound_save(client, door, "copy.flac", PATIENCE, &error));
    OK(pinna_sound_free(client, door));

    pinna_sound missing = pinna_sound_load(client, "missing.wav", NULL);
    CHECK(pinna_sound_wait(client, missing, NULL, PATIENCE, &error) == PINNA_NOT_FOUND);
    CHECK(strstr(error.message, "/missing.wav") &&
          await_event(client, PINNA_EVENT_ERROR).handle == missing.id);
    static float over_a_message[1 << 18];
    pinna_sound uploaded = pinna_sound_load_pcm(client, over_a_message, 1 << 18, RATE, 1, NULL);
    pinna_sound_info whole = PINNA_SOUND_INFO_INIT;
    OK(pinna_sound_wait(client, uploaded, &whole, PATIENCE, &error));
    CHECK(whole.frames == 1 << 18);
    check_feed(client);

    pinna_record_options brief = PINNA_RECORD_OPTIONS_INIT;
    brief.source = PINNA_RECORD_SCENE, brief.max_seconds = 0.0625f;
    pinna_recording recording;
    OK(pinna_record_start(client, "brief.wav", &brief, &recording, PATIENCE, &error));
    OK(pinna_render(client, NULL, 32 * BLOCK, PATIENCE, &error));
    pinna_event ended = await_event(client, PINNA_EVENT_RECORD_ENDED);
    int64_t frames;
    OK(pinna_record_stop(client, recording, &frames, PATIENCE, &error));
    CHECK(ended.code == PINNA_OK && ended.count == 3000 && frames == 3000);
    pinna_disconnect(client);
}

static int compare_handles(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void scenario_leases(void) {
    enum { FRAMES = 12, EACH = 1000 };
    static uint64_t handles[FRAMES * EACH];
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_sound click = pinna_sound_load_tone(client, 440, 0.001, NULL);
    int ended = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < EACH; i++)
            handles[frame * EACH + i] = pinna_play(client, click, NULL).id;
        OK(pinna_render(client, NULL, BLOCK, PATIENCE, &error));
        for (pinna_event event = PINNA_EVENT_INIT; pinna_poll_event(client, &event);)
            ended += event.type == PINNA_EVENT_VOICE_ENDED && event.reason == PINNA_ENDED_FINISHED;
    }
    CHECK(ended == FRAMES * EACH);
    qsort(handles, FRAMES * EACH, sizeof *handles, compare_handles);
    for (int i = 0; i < FRAMES * EACH; i++) CHECK(handles[i] > (i ? handles[i - 1] : 0));
    pinna_disconnect(client);
}

/* Frames that move much the same things in much the same order, with repeats and gaps. */
void scenario_moves(void) {
    enum { EMITTERS = 150, FRAMES = 40 };
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_emitter emitters[EMITTERS];
    int wanted[EMITTERS] = {0}, step = 0;
    for (int i = 0; i < EMITTERS; i++) emitters[i] = pinna_emitter_create(client, pinna_2d(0, 0));
    unsigned seed = 1;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0, count = rand_r(&seed) % (2 * EMITTERS); i < count; i++) {
            int which = (rand_r(&seed) % 64 ? i : rand_r(&seed)) % EMITTERS;
            OK(pinna_emitter_move_2d(client, emitters[which], (float)(wanted[which] = ++step), 0));
        }
        OK(pinna_flush(client));
        for (int i = frame % 4; i < EMITTERS; i += 4) {
            pinna_params *params = pinna_params_new();
            pinna_params_integer(params, "handle", (int64_t)emitters[i].id);
            pinna_reply *reply;
            OK(pinna_call(client, "emitter.get", params, &reply, PATIENCE, &error));
            CHECK(pinna_reply_integer(reply, "position.0", -1) == wanted[i]);
            pinna_reply_free(reply);
            pinna_params_free(params);
        }
    }
    pinna_disconnect(client);
}

static void *work(void *client) {
    pinna_sound tone = pinna_sound_load_tone(client, 440, 0.1, NULL);
    for (int round = 0; round < 100; round++) {
        pinna_voice voice = play_loop(client, tone);
        OK(pinna_voice_move(client, voice, pinna_xyz((float)round, 0, 0)));
        if (round % 2) OK(pinna_flush(client));
        pinna_voice_info info = PINNA_VOICE_INFO_INIT;
        OK(pinna_voice_get(client, voice, &info, PATIENCE, NULL));
        CHECK(info.position.x == (float)round);
        pinna_poll_event(client, &(pinna_event)PINNA_EVENT_INIT);
    }
    return NULL;
}

void scenario_threads(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, work, client) == 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    OK(pinna_render(client, NULL, 256, PATIENCE, &error));
    pinna_stats stats = PINNA_STATS_INIT;
    OK(pinna_get_stats(client, &stats, PATIENCE, &error));
    CHECK(stats.voices == 400 && stats.sounds == 4 && stats.clients == 1 && *stats.simd);
    pinna_scene_cost costs[2] = {PINNA_SCENE_COST_INIT};
    uint32_t scenes;
    OK(pinna_get_scene_costs(client, costs, 2, &scenes, PATIENCE, &error));
    CHECK(scenes == 1 && costs[0].audible == stats.audible && *costs[0].name);
    CHECK(costs[0].load > 0 && costs[0].load == stats.scene_load && costs[0].load <= stats.load);
    pinna_disconnect(client);
}

/* Programs that were compiled against an older and a newer header. */
void scenario_versions(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_sound tone = pinna_sound_load_tone(client, 440, 1, NULL);
    pinna_play_options older, defaults = PINNA_PLAY_OPTIONS_INIT;
    memset(&older, 0xff, sizeof older);
    pinna_play_options_init(&older, offsetof(pinna_play_options, pan));
    older.volume = 0.5f;
    struct {
        pinna_voice_info known;
        int64_t unknown;
    } newer = {{.size = sizeof newer}, 77};
    OK(pinna_voice_get(client, pinna_play(client, tone, &older), &newer.known, PATIENCE, &error));
    CHECK(newer.known.volume == 0.5f && newer.known.pitch == 1 && newer.unknown == 77);

    pinna_info info = {.size = offsetof(pinna_info, block), .block = -1};
    OK(pinna_get_info(client, &info));
    CHECK(info.rate == RATE && info.block == -1 && defaults.loop_end == pinna_unset());
    CHECK(!pinna_play(client, tone, &(pinna_play_options){.volume = 1}).id);
    CHECK(strstr(await_event(client, PINNA_EVENT_ERROR).text, "_INIT"));
    pinna_disconnect(client);
}
