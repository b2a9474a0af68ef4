#include <stdio.h>

#include "base/numbers.h"
#include "common/command.h"
#include "common/output.h"
#include "common/pairs.h"
#include "common/stage.h"
#include "protocol/codec.h"
#include "rooms/plot.h"

enum { OCTAVE_COUNT = 6, PATHS_LISTED = 10, MAX_SETTINGS = 8, SETTING_SIZE = 96 };

struct request {
    pinna_vec3 source, listener, forward;
    pinna_params *settings; /* for scene.set */
};

static bool read_request(const struct arguments *arguments, struct request *request) {
    *request = (struct request){.forward = {0, 0, -1}};
    struct {
        const char *key;
        pinna_vec3 *value;
        bool given;
    } vectors[] = {{"source=", &request->source, false},
                   {"listener=", &request->listener, false},
                   {"forward=", &request->forward, true}};
    char settings[MAX_SETTINGS][SETTING_SIZE], *words[MAX_SETTINGS];
    int count = 0;
    for (int i = 1; i < arguments->count; i++) {
        const char *word = arguments->words[i];
        size_t v = 0;
        while (v < COUNT_OF(vectors) && strncmp(word, vectors[v].key, strlen(vectors[v].key)) != 0)
            v++;
        if (v < COUNT_OF(vectors)) {
            if (!parse_vector(word + strlen(vectors[v].key), vectors[v].value)) return false;
            vectors[v].given = true;
        } else {
            snprintf(words[count] = settings[count], SETTING_SIZE, "acoustics.%s", word);
            count++;
        }
    }
    if (!vectors[0].given || !vectors[1].given) {
        complain("probe needs source=X,Y,Z and listener=X,Y,Z");
        return false;
    }
    request->settings = pairs_to_params("scene.set", words, count);
    return request->settings;
}

static void print_octaves(const char *name, const float values[OCTAVE_COUNT], int decimals) {
    char line[128] = "";
    for (int octave = 0; octave < OCTAVE_COUNT; octave++)
        snprintf(line + strlen(line), sizeof line - strlen(line), " %7.*f", decimals,
                 values[octave]);
    say("%-17s%s", name, line);
}

static void print_way(const char *name, float length, const float direction[3]) {
    say("%s: length %.3f, from direction %.2f,%.2f,%.2f", name, length, direction[0], direction[1],
        direction[2]);
}

static void print_spaces(const struct wire_acoustics_probe_result *probe) {
    enum { AT_1_KHZ = 3 };
    if (probe->spaces.count) say("spaces, from the source on: %zu", probe->spaces.count);
    for (size_t i = 0; i < probe->spaces.count; i++) {
        const struct wire_probed_space *space = &probe->spaces.items[i];
        say("  space %zu at %.1f,%.1f,%.1f: %.0f cubic metres, t30 %.2f s", i + 1, space->center[0],
            space->center[1], space->center[2], space->volume, space->t30[AT_1_KHZ]);
        if (i >= probe->openings.count) continue;
        const float *at = probe->openings.items[i].center, area = probe->openings.items[i].area;
        if (area > 0)
            say("  opening at %.1f,%.1f,%.1f: %.1f square metres", at[0], at[1], at[2], area);
        else
            say("  wall at %.1f,%.1f,%.1f", at[0], at[1], at[2]);
    }
}

static void print_probe(const struct wire_acoustics_probe_result *probe) {
    if (probe->direct_visible)
        say("direct: visible");
    else
        say("direct: blocked by %d wall%s", (int)probe->walls, probe->walls == 1 ? "" : "s");
    if (probe->has.diffracted)
        print_way("diffracted", probe->diffracted.length, probe->diffracted.direction);
    print_spaces(probe);
    say("paths: %zu%s", probe->paths.count,
        probe->paths.count > PATHS_LISTED ? ", of which the shortest are" : "");
    for (size_t i = 0; i < MIN(probe->paths.count, PATHS_LISTED); i++) {
        char name[32];
        snprintf(name, sizeof name, "  order %d", (int)probe->paths.items[i].order);
        print_way(name, probe->paths.items[i].length, probe->paths.items[i].direction);
    }
    print_octaves("octave, Hz", (const float[]){125, 250, 500, 1000, 2000, 4000}, 0);
    print_octaves("t30, s", probe->t30, 2);
    print_octaves("reflected, dB", probe->reflected_db, 1);
    if (!probe->direct_visible) print_octaves("transmission, dB", probe->transmission_db, 1);
}

static bool save_impulse_response(struct session *session, const char *path,
                                  const struct request *request,
                                  const struct wire_acoustics_probe_result *probe) {
    const double step = 0.1;
    double seconds = 0.3;
    for (int octave = 0; octave < OCTAVE_COUNT; octave++)
        seconds = MAX(seconds, 1.2 * probe->t30[octave]);
    if (probe->decay.count)
        seconds = MAX(seconds, probe->decay.items[probe->decay.count - 1].seconds);

    struct stage stage;
    if (!stage_open(&stage, session, REACH_OFFLINE, path)) return false;
    pinna_client *client = session->client;
    pinna_listener_move(client, request->listener, request->forward, (pinna_vec3){0, 1, 0},
                        (pinna_vec3){0, 0, 0});
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.position = request->source;
    options.attenuation = PINNA_ATTENUATION_INVERSE;
    options.max_distance = 1e6f;
    pinna_play(client, pinna_sound_load_pcm(client, &(float){1}, 1, session->info.rate, 1, NULL),
               &options);
    while (stage.seconds < seconds && stage_advance(&stage, step)) continue;
    return stage_close(&stage);
}

static bool decode_probe(const pinna_reply *reply, struct wire_arena *arena,
                         struct wire_acoustics_probe_result *probe) {
    struct fault fault;
    uint64_t size;
    const void *bytes = pinna_reply_msgpack(reply, &size);
    const struct wire_value *value = wire_parse(arena, bytes, size, &fault);
    if (value && wire_decode(&wire_acoustics_probe_result_type, value, probe, arena, &fault))
        return true;
    complain("%s", fault.message);
    return false;
}

static bool report(struct session *session, const struct arguments *arguments,
                   const struct request *request, struct level *level) {
    pinna_params *params = pinna_params_new();
    pinna_params_vec3(params, "source", request->source);
    pinna_params_vec3(params, "listener", request->listener);
    pinna_reply *reply;
    if (!session_call(session, "acoustics.probe", params, &reply)) return false;
    struct wire_acoustics_probe_result probe;
    bool decoded = decode_probe(reply, level->arena, &probe);
    if (decoded && session->json) print_reply(session, reply);
    if (decoded && !session->json) print_probe(&probe);
    pinna_reply_free(reply);

    const char *plot = arguments_option(arguments, "plot"), *ir = arguments_option(arguments, "ir");
    vec3 source = {request->source.x, request->source.y, request->source.z};
    vec3 listener = {request->listener.x, request->listener.y, request->listener.z};
    return decoded && (!plot || plot_probe(plot, level, source, listener, &probe)) &&
           (!ir || save_impulse_response(session, ir, request, &probe));
}

static int run(struct session *session, const struct arguments *arguments) {
    double scale = 1;
    struct request request;
    if (!arguments_number(arguments, "scale", 1e-6, 1e6, &scale) ||
        !read_request(arguments, &request))
        return EXIT_USAGE;
    struct level level;
    bool ready = level_read(&level, arguments->words[0], scale) &&
                 session_connect_offline(session, (const char *const[]){"--no-limiter", NULL});
    if (!ready) pinna_params_free(request.settings);
    bool done = ready && session_call(session, "scene.set", request.settings, NULL) &&
                level_add(&level, session, false, NULL) &&
                report(session, arguments, &request, &level);
    level_clear(&level);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const struct command probe_command = {
    .name = "probe",
    .usage = "FILE source=X,Y,Z listener=X,Y,Z [KEY=VALUE...]",
    .summary = "simulate one source and one listener in a level",
    .details = "FILE is as for `room`, and places are in metres. It runs a daemon of its own. The "
               "other keys are order, rays, air and travel_time, as in a scene's `acoustics`, and "
               "forward=X,Y,Z, the way that the listener faces for --ir. With --json it lists "
               "every path.\n"
               " pinnactl probe hall.obj source=3,1.3,12 listener=16,1.8,13 --plot hall.svg",
    .options = {{"plot", "FILE",
                 "draw the floor plan, its spaces, the paths and the decay, as SVG"},
                {"ir", "FILE", "save the impulse response, in stereo"},
                {"scale", "N", "multiply the level's coordinates: 0.01 for centimetres"}},
    .min_words = 1,
    .max_words = 1 + MAX_SETTINGS,
    .run = run,
};
