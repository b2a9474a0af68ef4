#include "session/pinna_class.h"

#include "session/banks.h"
#include "session/buses.h"
#include "session/connection.h"
#include "session/sounds.h"

#define METHOD(name)                                                                               \
    static variant *name(__attribute__((unused)) struct instance *self,                            \
                         __attribute__((unused)) variant **arguments)

/* A call may name one of Godot's buses before the frame's end has sent it. */
static void catch_up(void) {
    if (connection_is_up()) buses_update();
}

METHOD(is_available) {
    return of_bool(connection_is_up());
}

METHOD(load_bank) {
    catch_up();
    return of_bool(banks_load(arguments[0]));
}

METHOD(free_bank) {
    banks_free(arguments[0]);
    return of_null();
}

METHOD(play_cue) {
    catch_up();
    variant *params = CALL(arguments[1], "merged", MAP("name", arguments[0]), of_bool(true));
    return of_int((int64_t)connection_create(NULL, "cue.play", params));
}

METHOD(set_snapshot) {
    connection_notify("snapshot.set",
                      MAP("name", arguments[0], "weight", arguments[1], "fade", arguments[2]));
    return of_null();
}

METHOD(set_parameter) {
    connection_notify("scene.set", MAP("parameters", MAP(as_text(arguments[0]), arguments[1]),
                                       "fade", arguments[2]));
    return of_null();
}

METHOD(get_sound) {
    if (stream_is_recording(arguments[0])) return of_int((int64_t)sound_of(arguments[0], 0));
    report(0, "get_sound takes a WAV, Ogg Vorbis or MP3 stream");
    return of_int(0);
}

METHOD(request) {
    catch_up();
    return connection_request(as_text(arguments[0]), arguments[1]);
}

METHOD(send_call) {
    catch_up();
    connection_notify(as_text(arguments[0]), arguments[1]);
    return of_null();
}

/* clang-format off */
#define TEXT(name) {name, .type = TYPE(STRING)}
#define KEYS(name) {name, TYPE(DICTIONARY), .is_optional = true}
#define FADE {"fade", TYPE(FLOAT), .is_optional = true}

static const struct method methods[] = {
    {"is_available", is_available, true, TYPE(BOOL),
     .help = "Whether there is a daemon. With none, the game runs on in silence."},
    {"load_bank", load_bank, true, TYPE(BOOL), .arguments = {TEXT("path")},
     .help = "Loads a bank, such as [code]res://sounds/level.json[/code], and waits for it. Outside "
             "an exported pack, saving the bank or one of its sounds takes effect at once."},
    {"free_bank", free_bank, .arguments = {TEXT("path")},
     .help = "Forgets a bank's cues. What is playing plays on."},
    {"play_cue", play_cue, true, TYPE(INT), .arguments = {TEXT("name"), KEYS("properties")},
     .help = "Plays a cue with no node, and returns the voice's handle or 0. [param properties] are "
             "the keys of [code]cue.play[/code], such as [code]{\"position\": global_position}[/code]."},
    {"set_snapshot", set_snapshot,
     .arguments = {TEXT("name"), {"weight", TYPE(FLOAT), true, 1}, FADE},
     .help = "Brings a bank's snapshot to a weight from 0 to 1, over [param fade] seconds."},
    {"set_parameter", set_parameter, .arguments = {TEXT("name"), {"value", .type = TYPE(FLOAT)}, FADE},
     .help = "Sets a value that the curves of every cue follow, unless their player sets its own."},
    {"get_sound", get_sound, true, TYPE(INT), .arguments = {{"stream", .type = TYPE(OBJECT)}},
     .help = "The handle of an imported stream, for calls that take a [code]sound[/code]; or 0. It "
             "lasts as long as the stream."},
    {"request", request, true, TYPE(NIL), .arguments = {TEXT("method"), KEYS("params")},
     .help = "Makes any call of Pinna's protocol, and waits for its result: a [Dictionary], or "
             "[code]null[/code] if it failed. Vectors and transforms can stand for lists of numbers."},
    {"send", send_call, .arguments = {TEXT("method"), KEYS("params")},
     .help = "The same with no wait and no result. A failure appears in the output."},
    {"event", .arguments = {TEXT("name"), KEYS("params")},
     .help = "Each of the daemon's events, such as [code]bus.beat[/code] or [code]voice.marker[/code]."},
    {"reconnected",
     .help = "A new daemon has replaced one that ended. Players, geometry, buses and banks come back "
             "by themselves; send anything else again."},
    {0},
};

const struct class pinna_class = {"Pinna", "Object", "The game's connection to Pinna.",
    "A singleton for banks, snapshots, parameters and any other call. It connects when it is first "
    "needed, and starts the add-on's own daemon if none runs. Use it from the main thread.",
    .size = sizeof(struct instance), .methods = methods};
/* clang-format on */
