#include "session/buses.h"

#include <math.h>

#include "session/connection.h"

#define LOUDEST 16.0

static variant sent; /* the properties last sent, by the bus's name; null stands for Master */
static unsigned sent_epoch;

variant *bus_for(variant *godot_name) {
    return as_int(CALL(singleton("AudioServer"), "get_bus_index", godot_name)) > 0 ? godot_name
                                                                                   : of_null();
}

const char *bus_names(void) {
    variant *server = singleton("AudioServer");
    const char *names = "";
    for (int64_t i = 0; i < as_int(get(server, "bus_count")); i++)
        names = formatted("%s%s%s", names, i ? "," : "",
                          as_text(CALL(server, "get_bus_name", of_int(i))));
    return names;
}

static variant *read_bus(variant *server, variant *index) {
    double volume = fmin(as_real(CALL(server, "get_bus_volume_linear", index)), LOUDEST);
    variant *muted = CALL(server, "is_bus_mute", index);
    if (!as_int(index)) return MAP("volume", of_real(as_bool(muted) ? 0 : volume));
    /* Godot sends a bus only to one before it, so a parent is always made first. */
    variant *parent = CALL(server, "get_bus_send", index);
    int64_t parent_index = as_int(CALL(server, "get_bus_index", parent));
    return MAP("name", CALL(server, "get_bus_name", index), "volume", of_real(volume), "muted",
               muted, "solo", CALL(server, "is_bus_solo", index), "parent",
               parent_index > 0 && parent_index < as_int(index) ? parent : of_null());
}

void buses_update(void) {
    SCOPE;
    if (sent_epoch != connection_epoch()) buses_forget();
    sent_epoch = connection_epoch();
    variant *server = singleton("AudioServer"), *now = construct(TYPE(DICTIONARY), NULL);
    for (int64_t i = 0, count = as_int(get(server, "bus_count")); i < count; i++) {
        variant *bus = read_bus(server, of_int(i)), *name = get(bus, "name");
        store(now, name, bus);
        if (!as_bool(CALL(bus, "recursive_equal", lookup(&sent, name), of_int(1))))
            connection_notify(i ? "bus.create" : "scene.set", bus);
        CALL(&sent, "erase", name);
    }
    variant *gone = CALL(&sent, "keys");
    for (int64_t i = 0; i < size_of(gone); i++)
        connection_notify("bus.free", MAP("name", item(gone, i)));
    variant_keep(&sent, now);
}

void buses_forget(void) {
    variant_keep(&sent, of_null());
}
