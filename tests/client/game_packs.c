/* Assets in a pack: byte ranges, banks from memory, uploads and 16-bit samples. The daemon takes
 * messages of 4 KiB, and 8 MB of sound. pack.bin has 1,000 bytes, and then a WAV file of 4,800
 * frames. */
#include <stdlib.h>

#include "game.h"

enum { LONG_FRAMES = 1200000, STEP = 7919, RENDERED = 4 * BLOCK };

static int16_t sample_at(int frame) {
    return (int16_t)((int64_t)frame * STEP % 16384 - 8192);
}

static void check_stereo(pinna_client *client, int first_frame) {
    int16_t heard[RENDERED * 2];
    OK(pinna_render_int16(client, heard, RENDERED, PATIENCE, &error));
    for (int i = RENDERED; i < RENDERED * 2; i++) CHECK(heard[i] == sample_at(2 * first_frame + i));
}

static void check_uploads(pinna_client *client, const int16_t *pcm) {
    pinna_sound sound = pinna_sound_load_int16(client, pcm, LONG_FRAMES / 2, RATE, 2, NULL);
    pinna_play_options late = PINNA_PLAY_OPTIONS_INIT;
    late.offset = 12;
    CHECK(pinna_play(client, sound, &late).id); /* though more than the buffer's size is unsent */
    settle(client);
    check_stereo(client, 12 * RATE);

    pinna_sound too_much = pinna_sound_load_memory(client, pcm, 4 * LONG_FRAMES, NULL);
    CHECK(pinna_sound_wait(client, too_much, NULL, PATIENCE, &error) == PINNA_LIMIT);
    CHECK(strstr(error.message, "client_sound_bytes"));
    CHECK(await_event(client, PINNA_EVENT_ERROR).handle == too_much.id);
    settle(client);
    OK(pinna_call(client, "voice.stop_all", NULL, NULL, PATIENCE, &error));
    OK(pinna_render(client, NULL, RENDERED, PATIENCE, &error));
}

static void check_feed(pinna_client *client, const int16_t *pcm) {
    pinna_feed feed = pinna_feed_open(client, RATE, 2, 1);
    uint32_t accepted, buffered;
    OK(pinna_feed_write_int16(client, feed, pcm, 900, 2));
    OK(pinna_feed_offer_int16(client, feed, pcm + 1800, 900, 2, &accepted, &buffered, PATIENCE,
                              &error));
    CHECK(accepted == 900 && buffered == 1800);
    pinna_recording recording;
    OK(pinna_record_start(client, NULL, NULL, &recording, PATIENCE, &error));
    pinna_play(client, pinna_feed_sound(feed), NULL);
    check_stereo(client, 0);
    pinna_audio audio = PINNA_AUDIO_INIT;
    OK(pinna_record_take_int16(client, recording, &audio, PATIENCE, &error));
    CHECK(audio.frames == RENDERED && !audio.pcm && audio.pcm_int16[1999] == sample_at(1999));
    pinna_audio_free(&audio);
    OK(pinna_render(client, NULL, 4 * RENDERED, PATIENCE, &error));
}

static void check_bank(pinna_client *client) {
    pinna_sound_options part = PINNA_SOUND_OPTIONS_INIT;
    part.byte_offset = 1000;
    pinna_sound door = pinna_sound_load(client, "pack.bin", &part);
    static const char bank[] =
        "{\"version\": 1, \"cues\": {\"door\": {\"sounds\": [\"a/door.wav\"]}}}";
    CHECK(pinna_bank_load_memory(client, NULL, bank, strlen(bank), NULL, NULL, 0, PATIENCE,
                                 &error) == PINNA_NOT_FOUND);
    OK(pinna_bank_load_memory(client, "level", bank, strlen(bank), &(const char *){"a/door.wav"},
                              &door, 1, PATIENCE, &error));
    pinna_sound_info info = PINNA_SOUND_INFO_INIT;
    OK(pinna_sound_wait(client, door, &info, PATIENCE, &error));
    CHECK(info.frames == 4800);
    pinna_cue_play(client, "door", NULL);
    double level[2];
    listen_to(client, 8, level);
    CHECK(fabs(level[0] - 0.25) < 0.01);
    OK(pinna_bank_free_named(client, "level"));
    settle(client);
}

static void check_field(pinna_client *client, const int16_t *pcm) {
    pinna_sound_options options = PINNA_SOUND_OPTIONS_INIT;
    pinna_sound_info info = PINNA_SOUND_INFO_INIT;
    options.ambisonic = PINNA_AMBISONIC_FUMA;
    pinna_sound sound = pinna_sound_load_int16(client, pcm, 2000, RATE, 4, &options);
    OK(pinna_sound_wait(client, sound, &info, PATIENCE, &error));
    CHECK(info.sound_field && info.frames == 2000);
}

void scenario_packs(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    int16_t *pcm = calloc(2 * LONG_FRAMES, sizeof *pcm);
    CHECK(pcm);
    for (int i = 0; i < LONG_FRAMES; i++) pcm[i] = sample_at(i);
    check_uploads(client, pcm);
    check_feed(client, pcm);
    check_bank(client);
    check_field(client, pcm);
    free(pcm);
    pinna_disconnect(client);
}
