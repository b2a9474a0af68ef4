/* A live view of the daemon and of one scene. */
#include <inttypes.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/vec3.h"
#include "common/command.h"
#include "common/document.h"
#include "common/output.h"
#include "common/radar.h"
#include "platform/files.h"
#include "platform/terminal.h"
#include "protocol/escape.h"

enum { METER_WIDTH = 30, METER_FLOOR_DB = -60, LABEL_SIZE = 22, VOICES_READ = 64 };
enum { SCENES_SHOWN = 3, BUSES_SHOWN = 4 };

struct spot {
    int64_t handle;
    char label[LABEL_SIZE];
    bool is_audible, is_waiting, is_placed;
    float right, ahead, distance;
};

struct view {
    struct document stats, buses;
    struct spot spots[VOICES_READ]; /* the audible first */
    size_t spot_count, voice_count;
};

struct frame {
    vec3 origin, right, ahead;
    float local_ahead; /* which way z points in the listener's own frame */
};

static vec3 vector_of(const struct wire_value *map, const char *key) {
    const struct wire_value *list = wire_member(map, key);
    return (vec3){(float)wire_number(wire_item(list, 0)), (float)wire_number(wire_item(list, 1)),
                  (float)wire_number(wire_item(list, 2))};
}

static bool fetch_frame(struct session *session, struct frame *frame) {
    struct document listener, scene = {0};
    bool is_fetched = session_fetch(session, "listener.get", &listener) &&
                      session_fetch(session, "scene.get", &scene);
    float hand = strcmp(document_text(&scene, scene.root, "handedness"), "left") == 0 ? -1 : 1;
    vec3 ahead = vec3_unit(vector_of(listener.root, "forward"));
    vec3 right = vec3_unit(vec3_cross(ahead, vector_of(listener.root, "up")));
    *frame =
        (struct frame){vector_of(listener.root, "position"), vec3_scale(right, hand), ahead, -hand};
    document_free(&listener);
    document_free(&scene);
    return is_fetched;
}

static bool find_position(struct session *session, const struct wire_value *voice, vec3 *position) {
    int64_t emitter = wire_integer(wire_member(voice, "emitter"));
    *position = vector_of(voice, "position");
    if (!emitter) return wire_count(wire_member(voice, "position"));
    pinna_params *params = pinna_params_new();
    pinna_params_integer(params, "handle", emitter);
    pinna_reply *reply;
    bool lives = pinna_call(session->client, "emitter.get", params, &reply, SESSION_TIMEOUT,
                            NULL) == PINNA_OK;
    struct document result = document_of(reply);
    *position = vector_of(result.root, "position");
    document_free(&result);
    pinna_reply_free(reply);
    pinna_params_free(params);
    return lives;
}

static void add_spot(struct session *session, struct view *view, const struct frame *frame,
                     const struct wire_value *voice) {
    struct spot *spot = &view->spots[view->spot_count++];
    *spot = (struct spot){.handle = wire_integer(wire_member(voice, "handle")),
                          .is_audible = wire_bool(wire_member(voice, "audible"))};
    spot->is_waiting = wire_data(wire_member(voice, "waits_for")).size;
    struct wire_bytes name = wire_data(wire_member(voice, "name"));
    if (name.size)
        escape_text(spot->label, sizeof spot->label, name.data, name.size);
    else
        snprintf(spot->label, sizeof spot->label, "%" PRId64, spot->handle);
    vec3 position;
    spot->is_placed = find_position(session, voice, &position);
    bool is_relative = wire_bool(wire_member(voice, "relative"));
    vec3 offset = is_relative ? position : vec3_sub(position, frame->origin);
    spot->right = is_relative ? offset.x : vec3_dot(offset, frame->right);
    spot->ahead = is_relative ? offset.z * frame->local_ahead : vec3_dot(offset, frame->ahead);
    spot->distance = vec3_length(offset);
}

static bool fetch_view(struct session *session, struct view *view) {
    struct frame frame;
    struct document list;
    if (!session_fetch(session, "stats", &view->stats) ||
        !session_fetch(session, "bus.list", &view->buses) || !fetch_frame(session, &frame) ||
        !session_fetch(session, "voice.list", &list))
        return false;
    const struct wire_value *voices = wire_member(list.root, "voices");
    view->voice_count = wire_count(voices);
    for (int audible = 1; audible >= 0; audible--)
        for (size_t i = 0; i < view->voice_count && view->spot_count < VOICES_READ; i++)
            if (wire_bool(wire_member(wire_item(voices, i), "audible")) == audible)
                add_spot(session, view, &frame, wire_item(voices, i));
    document_free(&list);
    return true;
}

static float number(const struct wire_value *map, const char *key) {
    return (float)wire_number(wire_member(map, key));
}

static void print_summary(const struct view *view) {
    const struct wire_value *stats = view->stats.root;
    say("load %.1f%%, worst %.1f%%, voices %.0f, audible %.0f, clients %.0f, gaps %.0f, peak %.0f "
        "dB",
        100 * number(stats, "load"), 100 * number(stats, "load_peak"), number(stats, "voices"),
        number(stats, "audible"), number(stats, "clients"), number(stats, "underruns"),
        db_from_gain(number(stats, "peak")));
}

static void print_cost(const struct view *view, const struct wire_value *cost) {
    char shed[96] = "";
    if (wire_bool(wire_member(cost, "suspended")))
        snprintf(shed, sizeof shed, ", suspended");
    else if (number(cost, "shed") > 0 || number(cost, "shed_buses") > 0)
        snprintf(shed, sizeof shed, ", shed %.0f voices and the effects of %.0f buses",
                 number(cost, "shed"), number(cost, "shed_buses"));
    say("scene %s: load %.1f%%, audible %.0f%s", document_text(&view->stats, cost, "name"),
        100 * number(cost, "load"), number(cost, "audible"), shed);
}

/* The costliest scenes, a line each that starts with `prefix`. */
static void print_costs(const struct view *view, size_t most, const char *prefix) {
    const struct wire_value *costs = wire_member(view->stats.root, "scene_costs");
    for (size_t i = 0; i < MIN(wire_count(costs), most); i++) {
        fputs(prefix, stdout);
        print_cost(view, wire_item(costs, i));
    }
}

static void print_spot(const struct spot *spot) {
    fputs(spot->label, stdout);
    if (spot->is_placed)
        printf(": %s, %.1f away", bearing_name(spot->right, spot->ahead), spot->distance);
    if (!spot->is_audible) fputs(spot->is_waiting ? ", waiting" : ", silent", stdout);
}

static void print_plain(const struct view *view) {
    print_summary(view);
    const struct wire_value *buses = wire_member(view->buses.root, "buses");
    for (size_t i = 0; i < wire_count(buses); i++)
        if (number(wire_item(buses, i), "peak") > 0)
            say("bus %s: %.0f dB", document_text(&view->buses, wire_item(buses, i), "name"),
                db_from_gain(number(wire_item(buses, i), "peak")));
    for (size_t i = 0; i < MIN(view->spot_count, (size_t)RADAR_ROWS); i++) {
        fputs("voice ", stdout);
        print_spot(&view->spots[i]);
        putchar('\n');
    }
    if (view->voice_count > RADAR_ROWS) say("and %zu more voices", view->voice_count - RADAR_ROWS);
    print_costs(view, SIZE_MAX, "");
}

static void draw_meter(const char *name, float peak) {
    char bar[METER_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(METER_WIDTH * clampf(1 - db_from_gain(peak) / METER_FLOOR_DB, 0, 1)));
    fputs("\033[K", stdout);
    say("%-12.12s [%-*s] %4.0f dB", name, METER_WIDTH, bar, db_from_gain(peak));
}

static void draw_map(const struct view *view) {
    float range = 1;
    for (size_t i = 0; i < view->spot_count; i++)
        while (view->spots[i].is_placed && view->spots[i].distance > range && range < 1e9f)
            range *= 2;
    struct radar radar;
    radar_clear(&radar, range);
    for (size_t i = view->spot_count; i--;)
        if (view->spots[i].is_placed)
            radar_mark(&radar, view->spots[i].right, view->spots[i].ahead,
                       i < RADAR_ROWS ? (char)('a' + i) : '*');
    for (size_t row = 0; row < RADAR_ROWS; row++) {
        printf("\033[K%s  ", radar.rows[row]);
        if (row < view->spot_count) {
            printf("%c ", (char)('a' + row));
            print_spot(&view->spots[row]);
        }
        putchar('\n');
    }
    printf("\033[KYou (^) face up; the ring is %g away. q quits.\033[J", range);
}

static void draw(const struct session *session, const struct view *view) {
    fputs("\033[H\033[K", stdout);
    print_summary(view);
    draw_meter("output", number(view->stats.root, "peak"));
    print_costs(view, SCENES_SHOWN, "\033[K");
    fputs("\033[K", stdout);
    say("this is scene %s: load %.1f%%, voices %zu", session->info.scene,
        100 * number(view->stats.root, "scene_load"), view->voice_count);
    const struct wire_value *buses = wire_member(view->buses.root, "buses");
    for (size_t i = 0; i < MIN(wire_count(buses), (size_t)BUSES_SHOWN); i++)
        draw_meter(document_text(&view->buses, wire_item(buses, i), "name"),
                   number(wire_item(buses, i), "peak"));
    draw_map(view);
    fflush(stdout);
}

static bool show(struct session *session, bool draws) {
    if (session->json) return session_call_and_print(session, "stats", NULL);
    struct view view = {0};
    bool is_fetched = fetch_view(session, &view);
    if (is_fetched && draws) draw(session, &view);
    if (is_fetched && !draws) print_plain(&view);
    document_free(&view.stats);
    document_free(&view.buses);
    return is_fetched;
}

/* False if it is time to quit. */
static bool pause_for(double seconds, bool reads_keys) {
    char key = 0;
    if (!interrupted() && os_wait_for_input(reads_keys, -1, (int)(seconds * 1000)) > 0 &&
        os_read(OS_STDIN, &key, 1) <= 0)
        return false;
    return key != 'q' && !interrupted();
}

static int run(struct session *session, const struct arguments *arguments) {
    bool draws = !session->json && !arguments_option(arguments, "plain") && output_is_screen();
    double count = INFINITY, interval = draws ? 0.2 : 2;
    if (!arguments_number(arguments, "count", 1, 1e15, &count) ||
        !arguments_number(arguments, "interval", 0.01, 3600, &interval))
        return EXIT_USAGE;
    if (!session_connect(session, REACH_EXISTING)) return EXIT_FAILED;
    interrupt_catch();

    struct os_terminal saved;
    bool reads_keys = draws && os_terminal_take_keys(&saved);
    if (draws) fputs("\033[2J", stdout);
    bool is_well;
    while ((is_well = show(session, draws)) && --count >= 1 && pause_for(interval, reads_keys)) {
    }
    if (draws) putchar('\n');
    if (reads_keys) os_terminal_restore(&saved, false);
    return is_well ? EXIT_DONE : EXIT_FAILED;
}

const struct command top_command = {
    .name = "top",
    .usage = "",
    .summary = "show each scene's load, the meters and a map of the voices, live",
    .details = "Voices go by their tag, cue or file, or else their handle. Unless it writes to a "
               "terminal it "
               "prints plain lines.\n"
               " pinnactl --scene private-2 top",
    .options = {{"plain", NULL, "print plain lines, for a screen reader"},
                {"count", "N", "stop after so many updates"},
                {"interval", "SECONDS", "between updates; 0.2, or 2 for plain lines"}},
    .run = run,
};
