/* The listings: a line for each thing, which begins with what names it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/command.h"
#include "common/document.h"
#include "common/output.h"

typedef void line_printer(const struct document *list, const struct wire_value *item);

static double number(const struct wire_value *item, const char *key) {
    return wire_number(wire_member(item, key));
}

static int64_t integer(const struct wire_value *item, const char *key) {
    return wire_integer(wire_member(item, key));
}

/* ", KEY" if the key is true. */
#define IF_SET(item, key) (wire_bool(wire_member(item, key)) ? ", " key : "")

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static void print_scene(const struct document *list, const struct wire_value *scene) {
    char names[512] = "";
    const struct wire_value *clients = wire_member(scene, "clients");
    for (size_t i = 0, length = 0; i < wire_count(clients) && length < sizeof names; i++) {
        struct wire_bytes name = wire_data(wire_item(clients, i));
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%s%.*s",
                             i ? ", " : "; clients: ", (int)name.size, (const char *)name.data);
    }
    int64_t voices = integer(scene, "voices");
    say("%s  %" PRId64 " voice%s, volume %.3g%s%s%s", document_text(list, scene, "name"), voices,
        plural(voices), number(scene, "volume"), IF_SET(scene, "paused"), IF_SET(scene, "private"),
        names);
}

/* On the wire a voice that waits is "playing", since older clients know no other state. */
static const char *state_of(const struct document *list, const struct wire_value *voice) {
    const char *state = document_text(list, voice, "state");
    bool waits = *document_text(list, voice, "waits_for");
    return waits && strcmp(state, "playing") == 0 ? "waiting" : state;
}

static void print_voice(const struct document *list, const struct wire_value *voice) {
    char place[96] = "";
    const struct wire_value *position = wire_member(voice, "position");
    if (integer(voice, "emitter"))
        snprintf(place, sizeof place, ", on emitter %" PRId64, integer(voice, "emitter"));
    else if (wire_count(position))
        snprintf(place, sizeof place, ", at %.4g,%.4g,%.4g", wire_number(wire_item(position, 0)),
                 wire_number(wire_item(position, 1)), wire_number(wire_item(position, 2)));
    const char *bus = document_text(list, voice, "bus"), *tag = document_text(list, voice, "tag");
    const char *name = document_text(list, voice, "cue");
    if (!*name) name = document_text(list, voice, "file");
    say("%" PRId64 "  %s%s%s, %.1f s, volume %.3g%s%s%s%s%s%s%s%s%s", integer(voice, "handle"),
        state_of(list, voice), *name ? " " : "", name, number(voice, "seconds"),
        number(voice, "volume"), IF_SET(voice, "loop"), IF_SET(voice, "muted"),
        IF_SET(voice, "solo"), wire_bool(wire_member(voice, "audible")) ? "" : ", silent", place,
        *bus ? ", bus " : "", bus, *tag ? ", tag " : "", tag);
}

static void print_bus(const struct document *list, const struct wire_value *bus) {
    const char *parent = document_text(list, bus, "parent");
    int64_t voices = integer(bus, "voices");
    say("%s  %" PRId64 " voice%s, volume %.3g%s%s%s%s%s%s%s", document_text(list, bus, "name"),
        voices, plural(voices), number(bus, "volume"), IF_SET(bus, "muted"), IF_SET(bus, "solo"),
        IF_SET(bus, "paused"), number(bus, "ducked") < 0.99 ? ", ducked" : "",
        wire_count(wire_member(bus, "duck_scenes")) ? ", ducks other scenes" : "",
        *parent ? ", under " : "", parent);
}

static void print_snapshot(const struct document *list, const struct wire_value *snapshot) {
    char fading[48] = "";
    if (number(snapshot, "weight_now") != number(snapshot, "weight"))
        snprintf(fading, sizeof fading, ", for now %.3g", number(snapshot, "weight_now"));
    const char *bank = document_text(list, snapshot, "bank");
    say("%s  weight %.3g%s%s%s", document_text(list, snapshot, "name"), number(snapshot, "weight"),
        fading, *bank ? ", from " : "", bank);
}

static void print_sound(const struct document *list, const struct wire_value *sound) {
    const char *path = document_text(list, sound, "path");
    int64_t channels = integer(sound, "channels");
    say("%" PRId64 "  %s, %.2f s, %" PRId64 " Hz, %" PRId64 " channel%s%s%s",
        integer(sound, "handle"), document_text(list, sound, "kind"), number(sound, "duration"),
        integer(sound, "rate"), channels, plural(channels), *path ? ", " : "", path);
}

/* The list is under the command's own name. With no printer, the result is printed as it is. */
static int list(struct session *session, const struct arguments *arguments, const char *method,
                line_printer *print) {
    if (!session_connect(session, REACH_EXISTING)) return EXIT_FAILED;
    if (session->json || !print)
        return session_call_and_print(session, method, NULL) ? EXIT_DONE : EXIT_FAILED;
    struct document result;
    if (!session_fetch(session, method, &result)) return EXIT_FAILED;
    const struct wire_value *items = wire_member(result.root, arguments->command->name);
    for (size_t i = 0; i < wire_count(items); i++) print(&result, wire_item(items, i));
    if (!wire_count(items))
        complain("no %s in scene %s", arguments->command->name, session->info.scene);
    document_free(&result);
    return EXIT_DONE;
}

#define LISTING(noun, method, print, text)                                                         \
    static int run_##noun(struct session *session, const struct arguments *arguments) {            \
        return list(session, arguments, method, print);                                            \
    }                                                                                              \
    const struct command noun##_command = {                                                        \
        .name = #noun, .usage = "", .summary = (text), .run = run_##noun}

LISTING(scenes, "scene.list", print_scene, "list the scenes, and the clients in each");
LISTING(voices, "voice.list", print_voice, "list a scene's voices");
LISTING(buses, "bus.list", print_bus, "list a scene's buses");
LISTING(snapshots, "snapshot.list", print_snapshot, "list a scene's snapshots, and their weights");
LISTING(sounds, "sound.list", print_sound, "list a scene's sounds");
LISTING(stats, "stats", NULL, "print the daemon's load and counts");
