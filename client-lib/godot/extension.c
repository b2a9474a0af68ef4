/* The extension's entry point, and the work at the end of each frame. */
#include "binding/help.h"
#include "binding/scene_tree.h"
#include "geometry/contacts.h"
#include "geometry/geometry_class.h"
#include "geometry/level.h"
#include "platform/clocks.h"
#include "players/live_stream.h"
#include "players/placement.h"
#include "players/player_classes.h"
#include "players/voices.h"
#include "session/banks.h"
#include "session/buses.h"
#include "session/pinna_class.h"
#include "session/sounds.h"
#include "session/wire_values.h"

static const struct class *const classes[] = {&pinna_class,     &player_class,   &player_2d_class,
                                              &player_3d_class, &geometry_class, NULL};

static GDExtensionObjectPtr pinna;

static void on_event(const pinna_event *event, const pinna_reply *details) {
    variant *self = of_object(pinna);
    if (live_stream_take_answer(event, details)) return;
    if (event->type == PINNA_EVENT_RECONNECTED) {
        buses_update();
        banks_load_again();
        CALL(self, "emit_signal", of_name("reconnected"));
    } else if (as_bool(CALL(self, "has_connections", of_name("event")))) {
        CALL(self, "emit_signal", of_name("event"), of_text(event->name), of_reply(details));
    }
}

/* Sound keeps real time, whatever the game's time scale. But a daemon with the manual clock is
 * rendering offline, where only the game's own time means anything. */
static double seconds_since_last_frame(void) {
    static double last;
    double now = os_now(), elapsed = last > 0 ? now - last : 0;
    last = now;
    pinna_info info = PINNA_INFO_INIT;
    pinna_get_info(connection(), &info);
    if (info.clock != PINNA_CLOCK_MANUAL) return elapsed;
    return as_real(CALL(get(scene_tree(), "root"), "get_process_delta_time"));
}

static void end_frame(void) {
    static double now = 1;
    if (!connection_was_tried()) return;
    SCOPE;
    double elapsed = seconds_since_last_frame();
    now += elapsed;
    connection_take_events(on_event);
    if (connection_is_up()) {
        buses_update();
        geometry_refresh_some();
        level_update(now);
        sounds_sweep();
        placement_begin_frame(now);
    }
    voices_update(elapsed);
    pinna_flush(connection());
}

/* A script's lambda must go before its language does, and the singleton outlives both. */
static void disconnect_scripts(void) {
    SCOPE;
    for (const struct method *signal = pinna_class.methods; signal->name; signal++) {
        if (signal->run) continue;
        variant *self = of_object(pinna), *name = of_name(signal->name);
        variant *connections = CALL(self, "get_signal_connection_list", name);
        for (int64_t i = 0; i < size_of(connections); i++)
            CALL(self, "disconnect", name, get(item(connections, i), "callable"));
    }
}

static void initialize(void *data, GDExtensionInitializationLevel level) {
    SCOPE;
    (void)data;
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        for (size_t i = 0; classes[i]; i++) class_register(classes[i]);
        pinna = as_object(CALL(singleton("ClassDB"), "instantiate", of_name(pinna_class.name)));
        CALL(singleton("Engine"), "register_singleton", of_name(pinna_class.name),
             of_object(pinna));
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        /* Only the editor has this function. */
        GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load_help =
            FIND(GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars,
                 "editor_help_load_xml_from_utf8_chars");
        for (size_t i = 0; classes[i]; i++) load_help(help_page(classes[i]));
    }
}

static void deinitialize(void *data, GDExtensionInitializationLevel level) {
    SCOPE;
    (void)data;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    connection_end();
    level_forget();
    contacts_forget();
    sounds_forget();
    banks_forget();
    buses_forget();
    CALL(singleton("Engine"), "unregister_singleton", of_name(pinna_class.name));
    godot.object_destroy(pinna);
    classes_unregister();
}

PINNA_API GDExtensionBool pinna_godot_init(GDExtensionInterfaceGetProcAddress find,
                                           GDExtensionClassLibraryPtr library,
                                           GDExtensionInitialization *initialization);

GDExtensionBool pinna_godot_init(GDExtensionInterfaceGetProcAddress find,
                                 GDExtensionClassLibraryPtr library,
                                 GDExtensionInitialization *initialization) {
    if (!engine_load(find, library)) return false;
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialize, deinitialize};
    godot.register_main_loop_callbacks(
        library, &(GDExtensionMainLoopCallbacks){.frame_func = end_frame,
                                                 .shutdown_func = disconnect_scripts});
    return true;
}
