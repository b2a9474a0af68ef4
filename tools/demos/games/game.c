#include "game.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "platform/clocks.h"
#include "platform/files.h"
#include "platform/minmax.h"
#include "platform/process.h"

enum { TICK_FRAMES = 1024, LARGEST_BLOCK = 2048, MOST_CHANNELS = 8 };
#define PATIENCE_SECONDS 60.0
#define SUSPENDED_SECONDS 1.5 /* a game this late was suspended, and does not race to catch up */
#define REAR_CUE 0.7f

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    interrupted = number;
}

void game_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}

static void break_off(struct game *game, const char *problem, const char *cause) {
    if (!game->failure) complain(problem, cause);
    game->failure = EXIT_BROKEN;
    game->has_stopped = true;
}

static bool connect_to(struct game *game, pinna_connect_options *options, const char *audio) {
    static const char *const manual[] = {"--clock", "manual", NULL};
    if (audio && !options->address) {
        options->start = PINNA_START_PRIVATE;
        options->daemon_arguments = manual;
    }
    pinna_error error;
    game->info = (pinna_info)PINNA_INFO_INIT;
    game->client = pinna_connect(options, PATIENCE_SECONDS, &error);
    pinna_get_info(game->client, &game->info);
    if (!game->client)
        break_off(game, "no sound", error.message);
    else if (audio && game->info.clock != PINNA_CLOCK_MANUAL)
        break_off(game, "--audio needs a daemon with the manual clock", options->address);
    else if (audio && !(game->audio = os_fopen(audio, "w")))
        break_off(game, strerror(errno), audio);
    return !game->failure;
}

void game_open(struct game *game, char **arguments, const char *about, const struct flag *flags) {
    static const char *const spatial_names[] = {"auto", "pan", "head", "hrtf", NULL};
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    const char *script = NULL, *audio = NULL;
    long seed = (long)time(NULL), spatial = PINNA_SPATIAL_HRTF;
    const struct flag common[] = {
        {"spatial", "hrtf, head, pan or auto", "hrtf unless told; pan suits speakers",
         .number = &spatial, .choices = spatial_names},
        {"seed", "a number", "the same seed gives the same game", .number = &seed,
         .highest = LONG_MAX},
        {"script", "a file, or -", "takes the keys from it", .text = &script},
        {"audio", "a file", "plays under the manual clock, into it, as raw float32",
         .text = &audio},
        {"server", "an address", "the daemon", .text = &options.address},
        {"scene", "a name", "plays in that scene", .text = &options.scene},
        {0}};
    options_parse(arguments, about, flags, common);

    *game = (struct game){.random = {(uint64_t)seed}, .about = about};
    os_catch_signal(OS_SIGNAL_INTERRUPT, on_signal, false);
    os_catch_signal(OS_SIGNAL_TERMINATE, on_signal, false);
    os_ignore_broken_pipes();
    if (!keys_open(&game->keys, script)) exit(EXIT_USAGE);
    if (!connect_to(game, &options, audio)) exit(game_close(game, false));
    game->tick_frames = MAX(TICK_FRAMES, game->info.block);
    game->tick_seconds = (double)game->tick_frames / game->info.rate;
    pinna_scene_set_spatial(game->client, (int32_t)spatial);
    pinna_scene_set_rear_cue(game->client, REAR_CUE);
    pinna_set_frame_time(game->client, 0);
    game_say("%s", about);
    game->due = os_now();
}

static void render_tick(struct game *game) {
    float pcm[LARGEST_BLOCK * MOST_CHANNELS];
    size_t samples = (size_t)game->tick_frames * game->info.channels;
    pinna_error error;
    if (pinna_render(game->client, game->audio ? pcm : NULL, game->tick_frames, PATIENCE_SECONDS,
                     &error) != PINNA_OK)
        break_off(game, "no sound", error.message);
    else if (game->audio &&
             (fwrite(pcm, sizeof *pcm, samples, game->audio) < samples || fflush(game->audio)))
        break_off(game, "cannot write the audio", strerror(errno));
}

static void sleep_out_tick(struct game *game) {
    pinna_flush(game->client);
    double now = os_now();
    if (now > game->due + SUSPENDED_SECONDS) game->due = now;
    game->due += game->tick_seconds;
    os_sleep_until(game->due);
}

static void pass_tick(struct game *game) {
    if (game->info.clock == PINNA_CLOCK_MANUAL)
        render_tick(game);
    else
        sleep_out_tick(game);
    game->seconds += game->tick_seconds;
    pinna_set_frame_time(game->client, game->seconds);
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(game->client, &event))
        if (event.type == PINNA_EVENT_ERROR || event.type == PINNA_EVENT_DISCONNECTED)
            break_off(game, "no sound", event.text);
    if (interrupted) game->has_stopped = true;
}

bool game_tick(struct game *game) {
    if (!game->has_stopped) pass_tick(game);
    game->key = game->has_stopped ? KEY_NONE : keys_next(&game->keys, game->tick_seconds);
    if (game->key == KEY_HELP) game_say("%s", game->about);
    if (game->key == KEY_WRONG) game->failure = EXIT_USAGE;
    if (game->key == KEY_QUIT || game->key == KEY_WRONG) game->has_stopped = true;
    return !game->has_stopped;
}

void game_pause(struct game *game, double seconds) {
    for (double end = game->seconds + seconds; game->seconds < end && !game->has_stopped;)
        pass_tick(game);
    if (!game->keys.script) /* drop the keys pressed during the pause */
        while (!game->has_stopped && (game->key = keys_next(&game->keys, 0)) != KEY_NONE)
            game->has_stopped = game->key == KEY_QUIT;
}

void game_signal(struct game *game, pinna_sound sound) {
    pinna_play(game->client, sound, NULL);
}

int game_close(struct game *game, bool won) {
    keys_close(&game->keys);
    if (game->audio) fclose(game->audio);
    pinna_disconnect(game->client);
    return game->failure ? game->failure : won ? EXIT_WON : EXIT_LOST;
}
