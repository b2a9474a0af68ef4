#include "game.h"

void scenario_speech(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_sound_options marked = PINNA_SOUND_OPTIONS_INIT;
    marked.markers = (const pinna_marker[]){{0.05, "halt"}}, marked.marker_count = 1;
    pinna_sound line = pinna_sound_load_tone(client, 440, 0.1, &marked);
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.queue = "speech", options.progress_events = 1, options.speed = 0.5f, options.tag = "a";
    OK(pinna_bus_set_speed(client, "dialogue", 2, 0));
    options.bus = "dialogue";
    pinna_play(client, line, &options);
    options.interrupt = 1;
    pinna_voice first = pinna_play(client, line, &options);
    options.interrupt = 0, options.loop = 1;
    pinna_voice second = pinna_play(client, line, &options);
    OK(pinna_voice_set_speed(client, second, 1, 0));
    listen_to(client, 32, (double[2]){0});

    pinna_event event = await_event(client, PINNA_EVENT_VOICE_MARKER);
    CHECK(event.handle == first.id && event.time == RATE / 20 && strcmp(event.text, "halt") == 0);
    event = await_event(client, PINNA_EVENT_VOICE_STARTED);
    CHECK(event.handle == second.id && event.time == RATE / 10 && strcmp(event.text, "a") == 0);
    CHECK(await_event(client, PINNA_EVENT_VOICE_LOOPED).time == RATE / 10 + RATE / 20);

    pinna_cue_options cue = PINNA_CUE_OPTIONS_INIT;
    cue.max_instances = 1, cue.steal = PINNA_STEAL_NONE;
    OK(pinna_cue_define(client, "hum", &line, 1, &cue));
    pinna_play_options hum = PINNA_PLAY_OPTIONS_INIT;
    hum.loop = 1, hum.tag = "hum";
    pinna_voice tagged = pinna_cue_play(client, "hum", &hum);
    pinna_cue_play(client, "hum", &hum);
    CHECK(await_event(client, PINNA_EVENT_VOICE_ENDED).reason == PINNA_ENDED_REFUSED);
    hum.tag = NULL, hum.emitter = pinna_emitter_create(client, pinna_xyz(0, 0, -1));
    const pinna_voice stopped[] = {tagged, second, pinna_play(client, line, &hum)};
    CHECK(pinna_stop_tag(client, NULL, 0) == PINNA_INVALID);
    for (int i = 0; i < 3; i++) {
        OK(i == 0   ? pinna_stop_tag(client, "hum", 0)
           : i == 1 ? pinna_stop_queue(client, "speech", 0)
                    : pinna_stop_emitter(client, hum.emitter, 0));
        listen_to(client, 2, (double[2]){0});
        CHECK(await_event(client, PINNA_EVENT_VOICE_ENDED).handle == stopped[i].id);
    }
    pinna_disconnect(client);
}
