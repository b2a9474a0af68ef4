/* Crates in the physics engine ODE. The game only reports contact points; the bank says what they
 * sound like.
 *
 *     pinna-crates [SCENE [BANK]]
 *
 * If the daemon's clock is manual, the demo moves that clock itself, as fast as it can. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "platform/clocks.h"
#include "scenes.h"

#define TIMEOUT 30.0

static bool render_until(pinna_client *client, int64_t frame, int64_t *rendered) {
    if (*rendered >= frame) return true;
    pinna_params *params = pinna_params_new();
    pinna_params_integer(params, "frames", frame - *rendered);
    pinna_params_bool(params, "discard", 1);
    pinna_reply *reply;
    bool done = pinna_call(client, "render", params, &reply, TIMEOUT, NULL) == PINNA_OK;
    if (done) *rendered += pinna_reply_integer(reply, "frames", 0);
    pinna_reply_free(reply);
    pinna_params_free(params);
    return done;
}

/* False once the daemon has gone. */
static bool print_news(pinna_client *client) {
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(client, &event)) {
        if (event.type == PINNA_EVENT_BANK_RELOADED) printf("reloaded %s\n", event.text);
        if (event.type == PINNA_EVENT_ERROR || event.type == PINNA_EVENT_DISCONNECTED)
            fprintf(stderr, "%s\n", event.text);
        if (event.type == PINNA_EVENT_DISCONNECTED) return false;
    }
    return true;
}

static bool simulate(pinna_client *client, const struct scene *scene, struct world *world) {
    pinna_info info = PINNA_INFO_INIT;
    pinna_get_info(client, &info);
    double start = os_now();
    int64_t rendered = 0;
    scene->build(world);
    for (double seconds = 0; seconds < scene->seconds;) {
        if (scene->before_step) scene->before_step(world);
        world_step(world);
        pinna_report_contacts(client, world->points, world->point_count, material_names,
                              MATERIAL_COUNT);
        pinna_flush(client);

        seconds = (double)world->steps * WORLD_STEP;
        if (info.clock != PINNA_CLOCK_MANUAL)
            os_sleep_until(start + seconds);
        else if (!render_until(client, (int64_t)(seconds * info.rate), &rendered))
            return false;
        if (!print_news(client)) return false;
    }
    return true;
}

static bool perform(pinna_client *client, const struct scene *scene, const char *bank) {
    pinna_error error;
    if (pinna_bank_load(client, bank, 1, TIMEOUT, &error) != PINNA_OK) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    pinna_listener_move(client, pinna_xyz(0, 1.7f, 5), pinna_xyz(0, 0, -1), pinna_xyz(0, 1, 0),
                        pinna_xyz(0, 0, 0));
    printf("%s\nTo change the sounds, edit and save %s\n", scene->story, bank);
    fflush(stdout);
    struct world *world = world_create();
    if (!world) return false;
    bool done = simulate(client, scene, world);
    world_free(world);
    return done;
}

int main(int argc, char **argv) {
    const struct scene *scene = scenes;
    while (argc > 1 && scene->name && strcmp(scene->name, argv[1]) != 0) scene++;
    if (argc > 3 || !scene->name) {
        fprintf(stderr, "usage: pinna-crates [SCENE [BANK]]\n");
        for (scene = scenes; scene->name; scene++)
            fprintf(stderr, "  %-9s %s\n", scene->name, scene->story);
        return 2;
    }
    pinna_error error;
    pinna_client *client = pinna_connect(NULL, TIMEOUT, &error);
    if (!client) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bool done = perform(client, scene, argc > 2 ? argv[2] : CRATES_BANK);
    pinna_disconnect(client);
    return done ? 0 : 1;
}
