/* Playlists, and the playheads of many voices. */
#include "game.h"

void scenario_playlists(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    const double length = 4.0 * BLOCK / RATE;
    pinna_sound tone = pinna_sound_load_tone(client, 750, length, NULL);
    pinna_playlist playlist = pinna_playlist_create(client, (pinna_sound[]){tone, tone}, 2);
    pinna_voice voices[] = {pinna_play(client, pinna_playlist_sound(playlist), NULL), {0}};
    OK(pinna_playlist_append(client, playlist, &tone, 1));
    OK(pinna_playlist_trim(client, playlist, 1));
    settle(client);

    double level[2], seconds[2];
    listen_to(client, 10, level);
    CHECK(fabs(level[0] - 0.25) < 0.01);
    pinna_event event;
    do event = await_event(client, PINNA_EVENT_PLAYLIST_ADVANCED);
    while (event.count != 2);
    CHECK(event.handle == playlist.id);

    int64_t time;
    OK(pinna_get_playheads(client, voices, 2, seconds, &time, PATIENCE, &error));
    CHECK(seconds[0] == 10.0 * BLOCK / RATE && seconds[1] == -1 && time == 10 * BLOCK);

    OK(pinna_voice_seek(client, voices[0], length));
    uint32_t asked = pinna_request_playheads(client, voices, 2);
    pinna_reply *details;
    CHECK(pinna_wait_event(client, &event, &details, PATIENCE));
    CHECK(event.type == PINNA_EVENT_REPLY && event.count == asked);
    CHECK(pinna_reply_playheads(details, seconds, 1, NULL) == 1 && seconds[0] == length);
    pinna_reply_free(details);
    pinna_disconnect(client);
}
