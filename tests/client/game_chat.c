/* A chat's feed, bus pan, direction as pitch and equal-power fades, as they are heard. */
#include <stddef.h>

#include "game.h"

enum { LATENCY_BLOCKS = 12 };

static float ones[8 * BLOCK];

static bool is_heard_as(pinna_client *client, int blocks, double left, double right) {
    double level[2];
    listen_to(client, blocks, level);
    return fabs(level[0] - left) < 0.01 && fabs(level[1] - right) < 0.01;
}

static void hold_a_latency(pinna_client *client) {
    pinna_feed feed = pinna_feed_open_live(client, RATE, 1, (double)LATENCY_BLOCKS * BLOCK / RATE);
    pinna_voice voice = pinna_play(client, pinna_feed_sound(feed), NULL);
    OK(pinna_feed_write(client, feed, ones, 8 * BLOCK, 1));
    CHECK(is_heard_as(client, 2, 0, 0));
    OK(pinna_feed_write(client, feed, ones, 8 * BLOCK, 1));
    CHECK(is_heard_as(client, 2, M_SQRT1_2, M_SQRT1_2));
    CHECK(is_heard_as(client, 40, 0, 0));
    OK(pinna_feed_write(client, feed, ones, BLOCK, 1));
    OK(pinna_feed_clear(client, feed));
    pinna_feed_info info = PINNA_FEED_INFO_INIT;
    OK(pinna_feed_get(client, feed, &info, PATIENCE, &error));
    CHECK(info.underruns == 1 && info.buffered == 0 && info.written == 17 * BLOCK);
    OK(pinna_voice_stop(client, voice, 0));
}

/* The gain half-way through a fade of 64 blocks. */
static bool is_half_way_at(pinna_client *client, double gain) {
    static float pcm[64 * BLOCK][2];
    OK(pinna_render(client, *pcm, 64 * BLOCK, PATIENCE, &error));
    return fabs(pcm[32 * BLOCK][0] / M_SQRT1_2 - gain) < 0.01;
}

static void fade_by_power(pinna_client *client, pinna_sound sound) {
    const float fade = 64.0f * BLOCK / RATE;
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1, options.bus = "music";
    options.fade_in = fade, options.fade_curve = PINNA_FADE_EQUAL_POWER;
    pinna_voice voice = pinna_play(client, sound, &options);
    CHECK(is_half_way_at(client, M_SQRT1_2));
    OK(pinna_bus_set_pan(client, "music", 0.5f, 0));
    OK(pinna_scene_set_pan(client, -0.75f, 0));
    CHECK(is_heard_as(client, 8, M_SQRT1_2 / 2, M_SQRT1_2 / 4));
    OK(pinna_bus_set_pan(client, "music", 0, 0));
    OK(pinna_scene_set_pan(client, 0, 0));
    for (int volume = 0; volume <= 1; volume++) {
        OK(pinna_voice_fade_volume(client, voice, volume, fade, PINNA_FADE_EQUAL_POWER));
        CHECK(is_half_way_at(client, M_SQRT1_2));
    }
    OK(pinna_bus_fade_volume(client, "music", 0, fade, PINNA_FADE_LINEAR));
    CHECK(is_half_way_at(client, 0.5));
    OK(pinna_bus_fade_volume(client, "music", 1, fade, PINNA_FADE_EQUAL_POWER));
    CHECK(is_half_way_at(client, M_SQRT1_2));
    for (int volume = 0; volume <= 1; volume++) {
        OK(pinna_scene_fade_volume(client, volume, fade, PINNA_FADE_EQUAL_POWER));
        CHECK(is_half_way_at(client, M_SQRT1_2));
    }
    OK(pinna_voice_fade_out(client, voice, fade, PINNA_FADE_EQUAL_POWER));
    CHECK(is_half_way_at(client, M_SQRT1_2));
    play_loop(client, sound);
    CHECK(is_heard_as(client, 8, M_SQRT1_2, M_SQRT1_2));
    OK(pinna_fade_out_all(client, NULL, fade, PINNA_FADE_EQUAL_POWER));
    CHECK(is_half_way_at(client, M_SQRT1_2));
}

static bool advances_at(pinna_client *client, pinna_voice voice, double pitch) {
    double level[2];
    pinna_voice_info before = PINNA_VOICE_INFO_INIT, after = PINNA_VOICE_INFO_INIT;
    listen_to(client, 4, level);
    OK(pinna_voice_seek(client, voice, 0));
    listen_to(client, 1, level);
    OK(pinna_voice_get(client, voice, &before, PATIENCE, &error));
    listen_to(client, 1, level);
    OK(pinna_voice_get(client, voice, &after, PATIENCE, &error));
    return fabs((after.seconds - before.seconds) * RATE / BLOCK - pitch) < 0.01;
}

static void hear_direction_as_pitch(pinna_client *client, pinna_sound sound) {
    pinna_voice voice = play_loop(client, sound);
    pinna_profile profile = PINNA_PROFILE_INIT;
    profile.rear_pitch = -12;
    OK(pinna_profile_set(client, &profile, 0, PATIENCE, &error));
    OK(pinna_voice_jump(client, voice, pinna_xyz(0, 0, 2)));
    CHECK(advances_at(client, voice, 0.5));
    OK(pinna_scene_set_rear_pitch(client, 12));
    CHECK(advances_at(client, voice, 2));
    OK(pinna_scene_set_rear_pitch(client, PINNA_UNSET));
    CHECK(advances_at(client, voice, 0.5));

    /* A program from before `rear_pitch` leaves it as the player has it. */
    profile.size = offsetof(pinna_profile, guide), profile.rear_pitch = 0;
    OK(pinna_profile_set(client, &profile, 0, PATIENCE, &error));
    CHECK(advances_at(client, voice, 0.5));

    OK(pinna_scene_set_height_pitch(client, 12));
    OK(pinna_voice_jump(client, voice, pinna_xyz(0, 2, 0)));
    CHECK(advances_at(client, voice, 2));
}

void scenario_chat(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    for (size_t i = 0; i < sizeof ones / sizeof *ones; i++) ones[i] = 1;
    pinna_sound sound = pinna_sound_load_pcm(client, ones, 8 * BLOCK, RATE, 1, NULL);
    hold_a_latency(client);
    fade_by_power(client, sound);
    hear_direction_as_pitch(client, sound);
    settle(client);
    pinna_disconnect(client);
}
