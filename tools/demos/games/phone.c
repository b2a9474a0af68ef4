/* Phone: find a ringing phone and then three bombs, in rooms that can be heard. Its log lets the
 * two acoustic models be compared by how people find their way under each. */
#include <errno.h>
#include <string.h>

#include "phone_levels.h"
#include "platform/files.h"
#include "synth.h"
#include "walker.h"

enum { LOG_VERSION = 1 };
#define LOG_INTERVAL_SECONDS 0.5
#define REACH_METERS 1.0f
#define TARGET_HEIGHT 1.2f

static const char about[] =
    "Phone. Walk to the ringing phone, and then to three bombs before they go off.\n"
    "Sound comes through doorways and round corners. Clap to hear the walls.\n"
    "Wear headphones.\n"
    "Left and right arrows turn, up and down step; so do A, D, W and S. Space claps.\n"
    "M switches the acoustic model, I tells the time left, H repeats this, Q quits.";

/* In the order of the PINNA_ACOUSTICS_ values. */
static const char *const model_names[] = {"full", "walls", NULL};

struct phone {
    struct game game;
    struct walker walker;
    const struct level *level;
    long model;
    FILE *log;
    double next_position; /* when the log is next due one */
    pinna_sound ring, ticking, clap, bump, crash, success;
};

static float distance_left(const struct phone *phone) {
    return walker_distance(&phone->walker, phone->level->target_x, phone->level->target_z);
}

static void log_event(const struct phone *phone, const char *event) {
    if (!phone->log) return;
    const struct walker *walker = &phone->walker;
    fprintf(phone->log, "%d,%.3f,%d,%s,%s,%.2f,%.2f,%.0f,%.2f\n", LOG_VERSION, phone->game.seconds,
            (int)(phone->level - levels) + 1, model_names[phone->model], event, walker->x,
            walker->z, walker->heading, distance_left(phone));
    fflush(phone->log);
}

static void apply_model(struct phone *phone) {
    pinna_acoustics acoustics = PINNA_ACOUSTICS_INIT;
    acoustics.model = (int32_t)phone->model;
    pinna_scene_set_acoustics(phone->game.client, &acoustics);
    game_say("Acoustic model: %s.", model_names[phone->model]);
}

static void react(struct phone *phone, double seconds_left) {
    struct game *game = &phone->game;
    if (walker_tick(&phone->walker, game, game->key)) {
        walker_sound(game, phone->bump, 0.1f, 0);
        log_event(phone, "wall");
    }
    if (game->key == KEY_CLAP) {
        walker_sound(game, phone->clap, 0.2f, -0.4f);
        log_event(phone, "clap");
    } else if (game->key == KEY_MODEL) {
        phone->model = !phone->model;
        apply_model(phone);
        log_event(phone, "model");
    } else if (game->key == KEY_STATUS && phone->level->fuse_seconds > 0) {
        game_say("Facing %s, %.0f seconds left.", walker_compass(&phone->walker), seconds_left);
    } else if (game->key == KEY_STATUS) {
        game_say("Facing %s.", walker_compass(&phone->walker));
    }
    if (game->seconds >= phone->next_position) {
        log_event(phone, "position");
        phone->next_position += LOG_INTERVAL_SECONDS;
    }
}

static bool search(struct phone *phone) {
    struct game *game = &phone->game;
    const struct level *level = phone->level;
    bool is_bomb = level->fuse_seconds > 0, found = false;
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1;
    options.position = pinna_xyz(level->target_x, TARGET_HEIGHT, level->target_z);
    options.attenuation = PINNA_ATTENUATION_INVERSE;
    options.volume = is_bomb ? 2 : 1;
    pinna_voice voice = pinna_play(game->client, is_bomb ? phone->ticking : phone->ring, &options);

    double began = game->seconds, deadline = began + level->fuse_seconds;
    phone->next_position = began + LOG_INTERVAL_SECONDS;
    log_event(phone, "start");
    while (!found && (!is_bomb || game->seconds < deadline) && game_tick(game)) {
        react(phone, deadline - game->seconds);
        found = distance_left(phone) < REACH_METERS;
    }
    pinna_voice_stop(game->client, voice, 0);
    log_event(phone, found ? "found" : game->has_stopped ? "quit" : "exploded");
    if (found) {
        game_say("%s in %.1f seconds.", is_bomb ? "Defused" : "Answered", game->seconds - began);
        game_signal(game, phone->success);
    } else if (!game->has_stopped) {
        game_say("It went off.");
        game_signal(game, phone->crash);
    }
    game_pause(game, found ? 1 : 2);
    return found;
}

static bool play_level(struct phone *phone, const struct level *level) {
    pinna_mesh meshes[LEVEL_MESHES];
    int mesh_count = level_build(level, phone->game.client, meshes);
    phone->walker.context = phone->level = level;
    walker_place(&phone->walker, &phone->game, level->start_x, level->start_z, 0);
    game_say("Level %d of %d. %s", (int)(level - levels) + 1, LEVEL_COUNT, level->description);
    bool found = search(phone);
    for (int i = 0; i < mesh_count; i++) pinna_mesh_free(phone->game.client, meshes[i]);
    return found;
}

static void load_sounds(struct phone *phone) {
    pinna_client *client = phone->game.client;
    phone->ring = synth_load(client, SYNTH_RING);
    phone->ticking = synth_load(client, SYNTH_TICKING);
    phone->clap = synth_load(client, SYNTH_CLAP);
    phone->bump = synth_load(client, SYNTH_BUMP);
    phone->crash = synth_load(client, SYNTH_CRASH);
    phone->success = synth_load(client, SYNTH_SUCCESS);
}

/* It adds to the file, so that one log can hold many players' games. */
static FILE *open_log(const char *path) {
    FILE *log = os_fopen(path, "a");
    if (log && ftell(log) <= 0)
        fputs("version,seconds,level,model,event,x,z,heading,distance\n", log);
    return log;
}

int main(int count, char **arguments) {
    (void)count;
    struct phone phone = {.model = PINNA_ACOUSTICS_FULL};
    const char *log = NULL;
    long first = 1;
    const struct flag flags[] = {
        {"model", "full or walls", "the acoustic model to start with", .number = &phone.model,
         .choices = model_names},
        {"level", "a number from 1 to 4", "the level to start on", .number = &first, .lowest = 1,
         .highest = LEVEL_COUNT},
        {"log", "a file", "adds events and positions to it, as CSV", .text = &log},
        {0}};
    game_open(&phone.game, arguments, about, flags);
    if (log && !(phone.log = open_log(log))) {
        complain(strerror(errno), log);
        phone.game.failure = EXIT_BROKEN;
        return game_close(&phone.game, false);
    }
    walker_init(&phone.walker, &phone.game);
    phone.walker.is_blocked = level_blocks;
    load_sounds(&phone);
    apply_model(&phone);

    long found = 0, wanted = LEVEL_COUNT - first + 1;
    for (long number = first; number <= LEVEL_COUNT && !phone.game.has_stopped; number++)
        found += play_level(&phone, &levels[number - 1]);
    game_say("%s You found %ld of %ld.", found == wanted ? "You win!" : "Game over.", found,
             wanted);
    if (phone.log && (ferror(phone.log) | fclose(phone.log))) {
        complain("the log could not be written in full", log);
        phone.game.failure = EXIT_BROKEN;
    }
    return game_close(&phone.game, found == wanted);
}
