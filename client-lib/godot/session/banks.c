#include "session/banks.h"

#include <string.h>

#include "protocol/json.h"
#include "session/connection.h"
#include "session/sounds.h"
#include "session/wire_values.h"

static variant loaded; /* by the game's path: the keys of `bank.free` */

static variant *file_call(const char *method, variant *path) {
    return CALL(singleton("ClassDB"), "class_call_static", of_name("FileAccess"), of_name(method),
                path);
}

static void add_sound(variant *handles, variant *streams, variant *folder, variant *name) {
    variant *path = CALL(CALL(folder, "path_join", name), "simplify_path");
    variant *loader = singleton("ResourceLoader");
    /* The daemon names a sound that is missing, with its place in the bank. */
    if (!as_bool(CALL(loader, "exists", path))) return;
    variant *stream = CALL(loader, "load", path);
    if (!stream_is_recording(stream)) return;
    CALL(streams, "append", stream);
    store(handles, name, of_int((int64_t)sound_of(stream, 0)));
}

/* A bank names files under "sounds" and "sound", at any depth. */
static void add_sounds(variant *handles, variant *streams, variant *folder,
                       const struct wire_value *value, bool names_files) {
    if (names_files && wire_kind(value) == WIRE_STR)
        add_sound(handles, streams, folder, of_wire_value(value));
    for (size_t i = 0; i < wire_count(value); i++) {
        struct wire_bytes key = wire_data(wire_key(value, i));
        add_sounds(handles, streams, folder, wire_item(value, i),
                   wire_kind(value) == WIRE_ARRAY
                       ? names_files
                       : wire_bytes_equal(key, "sounds") || wire_bytes_equal(key, "sound"));
    }
}

static variant *packed_bank(variant *path) {
    variant *bytes = file_call("get_file_as_bytes", path),
            *handles = construct(TYPE(DICTIONARY), NULL);
    struct wire_arena *arena = wire_arena_create();
    if (arena && size_of(bytes))
        add_sounds(
            handles, construct(TYPE(ARRAY), NULL), CALL(path, "get_base_dir"),
            wire_json_parse(arena, as_bytes(bytes), (size_t)size_of(bytes), &(struct fault){0}),
            false);
    wire_arena_free(arena);
    enum { LONGEST_NAME = 63 };
    variant *name = strlen(as_text(path)) <= LONGEST_NAME ? path : CALL(path, "md5_text");
    return MAP("name", name, "data", bytes, "sounds", handles);
}

bool banks_load(variant *path) {
    if (!as_bool(file_call("file_exists", path))) {
        report(0, formatted("there is no bank at %s", as_text(path)));
        return false;
    }
    pinna_info info = PINNA_INFO_INIT;
    pinna_get_info(connection(), &info);
    variant *file = CALL(singleton("ProjectSettings"), "globalize_path", path);
    bool is_plain_file = !info.remote && as_bool(CALL(file, "is_absolute_path")) &&
                         as_bool(file_call("file_exists", file));
    variant *params = is_plain_file ? MAP("path", file, "watch", of_bool(true)) : packed_bank(path);
    bool is_loaded = type_of(connection_request("bank.load", params)) != TYPE(NIL);
    if (!as_bool(&loaded)) variant_keep(&loaded, construct(TYPE(DICTIONARY), NULL));
    const char *key = is_plain_file ? "path" : "name";
    if (is_loaded || !connection_is_up()) store(&loaded, path, MAP(key, get(params, key)));
    return is_loaded;
}

void banks_free(variant *path) {
    variant *keys = lookup(&loaded, path);
    if (as_bool(keys))
        connection_notify("bank.free", keys);
    else
        report(0, formatted("the bank %s is not loaded", as_text(path)));
    CALL(&loaded, "erase", path);
}

void banks_load_again(void) {
    variant *paths = CALL(&loaded, "keys");
    for (int64_t i = 0; i < size_of(paths); i++) banks_load(item(paths, i));
}

void banks_forget(void) {
    variant_keep(&loaded, of_null());
}
