#include "game.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

pinna_error error;

void give_up(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: %s is false; the last error: %s\n", file, line, condition,
            error.message);
    _Exit(1);
}

pinna_client *connect_to(const char *scene, int32_t start) {
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.scene = scene;
    options.start = start;
    pinna_client *client = pinna_connect(&options, PATIENCE, &error);
    CHECK(client);
    return client;
}

void pause_at(const char *stage, const uint64_t *handles) {
    fputs(stage, stdout);
    while (handles && *handles) printf(" %" PRIu64, *handles++);
    putchar('\n');
    fflush(stdout);
    CHECK(getchar() == '\n');
}

void settle(pinna_client *client) {
    OK(pinna_sync(client, NULL, PATIENCE, &error));
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(client, &event))
        if (event.type == PINNA_EVENT_ERROR) give_up(__FILE__, __LINE__, event.text);
}

pinna_event await_event(pinna_client *client, int32_t type) {
    pinna_event event = PINNA_EVENT_INIT;
    do CHECK(pinna_wait_event(client, &event, NULL, PATIENCE));
    while (event.type != type);
    return event;
}

void listen_to(pinna_client *client, int blocks, double level[2]) {
    static float pcm[64 * BLOCK][2];
    int frames = blocks * BLOCK;
    OK(pinna_render(client, *pcm, (uint32_t)frames, PATIENCE, &error));
    for (int channel = 0; channel < 2; channel++) {
        double sum = 0;
        for (int frame = frames / 2; frame < frames; frame++)
            sum += pcm[frame][channel] * pcm[frame][channel];
        level[channel] = sqrt(2 * sum / frames);
    }
}

pinna_voice play_loop(pinna_client *client, pinna_sound sound) {
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1;
    return pinna_play(client, sound, &options);
}

int main(int argc, char **argv) {
#define SCENARIO(name)                                                                             \
    { #name, scenario_##name }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(desk),     SCENARIO(settings), SCENARIO(world),   SCENARIO(devices),
                     SCENARIO(any_call), SCENARIO(flat),     SCENARIO(events),  SCENARIO(sounds),
                     SCENARIO(leases),   SCENARIO(moves),    SCENARIO(threads), SCENARIO(versions),
                     SCENARIO(stuck),    SCENARIO(reborn),   SCENARIO(visit),   SCENARIO(playlists),
                     SCENARIO(paths),    SCENARIO(private),  SCENARIO(groups),  SCENARIO(speech),
                     SCENARIO(packs),    SCENARIO(chat)};
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        return 0;
    }
    return 2;
}
