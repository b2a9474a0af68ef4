/* A game for Windows that is linked to the DLL. It has no manifest, so its code page is not UTF-8.
 * Where it prints a line, it waits for one from the test. */
#include <pinna.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { PATIENCE = 60 };

static pinna_error error;

static void require(int is_true, const char *what) {
    if (is_true) return;
    fprintf(stderr, "%s; the last error: %s\n", what, error.message);
    exit(1);
}

static void pause_at(const char *stage) {
    puts(stage);
    fflush(stdout);
    require(getchar() == '\n', "the test has gone");
}

static pinna_voice hum(pinna_client *client, float x) {
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1;
    options.position = pinna_xyz(x, 0, -1);
    pinna_voice voice = pinna_play(client, pinna_sound_load_tone(client, 440, 1, NULL), &options);
    require(pinna_sync(client, NULL, PATIENCE, &error) == PINNA_OK, "it did not play");
    return voice;
}

static void cross(pinna_client *client) {
    enum { FRAMES = 100 };
    pause_at("connected");
    pinna_voice voice = hum(client, -3);
    for (int frame = 0; frame <= FRAMES; frame++) {
        pinna_voice_move(client, voice, pinna_xyz(-3 + 6.0f * (float)frame / FRAMES, 0, -1));
        pinna_flush(client);
        Sleep(16);
    }
}

/* Sleeps on the client's handle, as an event loop would. */
static void await_event(pinna_client *client, int32_t type) {
    pinna_event event = PINNA_EVENT_INIT;
    pinna_flush(client);
    while (event.type != type)
        if (!pinna_poll_event(client, &event))
            require(WaitForSingleObject(LongToHandle(pinna_descriptor(client)), PATIENCE * 1000) ==
                        WAIT_OBJECT_0,
                    "no event came");
}

static void stay(pinna_client *client) {
    pinna_voice voice = hum(client, 0);
    pause_at("playing");
    pinna_voice_stop(client, voice, 0);
    await_event(client, PINNA_EVENT_VOICE_ENDED);
}

static void outlive(pinna_client *client) {
    pause_at("connected");
    await_event(client, PINNA_EVENT_RECONNECTED);
    stay(client);
}

/* game SCENARIO shared|private [DAEMON'S FLAG...] */
int main(int argc, char **argv) {
    require(argc >= 3, "too few arguments");
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start = strcmp(argv[2], "private") == 0 ? PINNA_START_PRIVATE : PINNA_START_SHARED;
    options.daemon_arguments = (const char *const *)argv + 3;
    pause_at("ready");
    pinna_client *client = pinna_connect(&options, PATIENCE, &error);
    require(client != NULL, "it did not connect");
    (strcmp(argv[1], "cross") == 0 ? cross : strcmp(argv[1], "stay") == 0 ? stay : outlive)(client);
    pinna_disconnect(client);
    return 0;
}
