/* Parameters, snapshots and musical time, as they are heard. */
#include "game.h"

static bool is_near(double value, double wanted) {
    return fabs(value - wanted) < 0.02;
}

static double level_now(pinna_client *client, int blocks) {
    double level[2];
    listen_to(client, blocks, level);
    return level[0];
}

/* The bank's cue "hum" is on "music", and its volume is its parameter "p". */
static pinna_voice follow_parameters(pinna_client *client, double *full) {
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.parameters = &(pinna_parameter){"p", 1}, options.parameter_count = 1;
    pinna_voice voice = pinna_cue_play(client, "hum", &options);
    OK(pinna_scene_set_parameter(client, "p", 0.25f, 0));
    *full = level_now(client, 16);
    CHECK(*full > 0.1);
    OK(pinna_voice_set_parameter(client, voice, "p", PINNA_UNSET, 0));
    CHECK(is_near(level_now(client, 16) / *full, 0.25));
    return voice;
}

static void lay_a_snapshot(pinna_client *client, double full) {
    pinna_snapshot_part parts[2] = {PINNA_SNAPSHOT_PART_INIT};
    pinna_snapshot_part_init(&parts[1], sizeof *parts);
    parts[0].volume = 4;
    parts[1].bus = "music", parts[1].volume = 0.5f, parts[1].highpass = 25;
    pinna_reverb reverb = PINNA_REVERB_INIT;
    reverb.wet = 0.5f;
    OK(pinna_snapshot_define(client, "near", parts, 2, &reverb));
    OK(pinna_snapshot_set(client, "near", 1, 0.01f));
    CHECK(is_near(level_now(client, 16) / full, 0.5));
    OK(pinna_snapshot_free(client, "near"));
    CHECK(is_near(level_now(client, 16) / full, 0.25));
}

static void keep_time(pinna_client *client, pinna_voice voice, double full) {
    double beat;
    OK(pinna_bus_get_beat(client, "music", &beat, PATIENCE, &error));
    CHECK(beat == -1);
    OK(pinna_bus_set_tempo(client, "music", 60.0 * RATE / (16 * BLOCK), 0)); /* 16 blocks a beat */
    OK(pinna_bus_set_beats_per_bar(client, "music", 3));
    OK(pinna_bus_set_beat_events(client, "music", 1));
    OK(pinna_bus_set_pitch(client, "music", 2, 0));
    OK(pinna_scene_set_pitch(client, 0.5f, 0));
    OK(pinna_bus_set_beat(client, "music", 3.5));
    OK(pinna_voice_fade_quantized(client, voice, "parameters.p", 1, 0, PINNA_QUANTIZE_BEAT));
    CHECK(is_near(level_now(client, 8) / full, 0.25));
    CHECK(is_near(level_now(client, 16) / full, 1));
    pinna_event event = await_event(client, PINNA_EVENT_BEAT);
    CHECK(event.bar == 1 && event.beat == 1 && strcmp(event.text, "music") == 0);

    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.quantize = PINNA_QUANTIZE_BAR, options.sync_with = voice;
    pinna_voice second = pinna_cue_play(client, "hum", &options);
    OK(pinna_voice_seek_quantized(client, voice, 0.5, 0.25));
    OK(pinna_voice_stop_quantized(client, voice, 0, PINNA_QUANTIZE_BAR));
    CHECK(is_near(level_now(client, 16) / full, 1));
    CHECK(is_near(level_now(client, 16) / full, 0.25));
    pinna_voice_info info = PINNA_VOICE_INFO_INIT;
    OK(pinna_voice_get(client, second, &info, PATIENCE, &error));
    CHECK(is_near(info.seconds, 0.5 + 32.0 * BLOCK / RATE));
    OK(pinna_bus_get_beat(client, "music", &beat, PATIENCE, &error));
    CHECK(is_near(beat, 7));
}

void scenario_desk(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    OK(pinna_bank_load(client, "desk.json", 0, PATIENCE, &error));
    double full;
    pinna_voice voice = follow_parameters(client, &full);
    lay_a_snapshot(client, full);
    keep_time(client, voice, full);
    settle(client);
    pinna_disconnect(client);
}
