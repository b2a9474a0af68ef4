/* Bounds on gain, sends, and the finer controls of the reverb and the echo. */
#include "game.h"

static void expect_level(pinna_client *client, double left) {
    double level[2];
    settle(client);
    listen_to(client, 30, level);
    CHECK(fabs(level[0] - left) < 0.002);
}

static double read_number(pinna_client *client, const char *path) {
    pinna_params *params = pinna_params_new();
    pinna_params_text(params, "name", "music");
    pinna_reply *reply;
    OK(pinna_call(client, "bus.get", params, &reply, PATIENCE, &error));
    double number = pinna_reply_number(reply, path, -9);
    pinna_reply_free(reply);
    pinna_params_free(params);
    return number;
}

void scenario_paths(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    const double tone = 0.5 * sqrt(0.5);
    pinna_send sends[2] = {PINNA_SEND_INIT, PINNA_SEND_INIT};
    sends[0].bus = "music", sends[0].gain = 0.5f;
    sends[1].gain = 0.25f, sends[1].falloff = 0;
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1, options.position = pinna_xyz(-1000, 0, 0);
    options.distance_limits = PINNA_DISTANCE_LIMITS_CLAMP, options.max_distance = 4;
    options.source_gain = 2, options.dry = 0;
    options.sends = sends, options.send_count = 1;
    pinna_voice voice = pinna_play(client, pinna_sound_load_tone(client, 750, 1, NULL), &options);
    expect_level(client, tone * 0.25);
    OK(pinna_voice_set_sends(client, voice, sends, 2, 0));
    expect_level(client, tone * 0.5);
    OK(pinna_voice_set_sends(client, voice, NULL, 0, 0));
    OK(pinna_voice_set_dry(client, voice, 1, 0));
    OK(pinna_voice_set_max_gain(client, voice, 0.125f));
    expect_level(client, tone * 0.125);

    pinna_reverb reverb = PINNA_REVERB_INIT;
    reverb.treble_decay = 1.5f, reverb.modulation_depth = 0.5f;
    OK(pinna_bus_set_reverb(client, "music", &reverb));
    OK(pinna_bus_set_echo_taps(client, "music", 0.125f, -1, 0.5f, 0.25f));
    CHECK(read_number(client, "reverb.treble_decay") == 1.5);
    CHECK(read_number(client, "reverb.modulation_depth") == 0.5);
    CHECK(read_number(client, "echo.tap") == 0.125 && read_number(client, "echo.dry") == 0.25);
    pinna_disconnect(client);
}
