/* The configuration reader, and the editor that saves a key into its text. */
#include <stdlib.h>

#include "fuzz.h"
#include "protocol/json.h"
#include "settings/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct wire_arena *arena = wire_arena_create();
    struct wire_settings settings;
    struct wire_writer edited = {0};
    struct fault fault;
    const struct wire_value *root = wire_json_parse(arena, data, size, &fault);
    const struct wire_value *seven = wire_parse(arena, "\x07", 1, &fault);
    wire_put_raw(&edited, data, size);
    if (root && settings_decode(root, &settings, arena, &fault) &&
        wire_json_set_member(&edited, "profile", "key", seven, &fault)) {
        /* What was saved must read back, with the other settings as they were. */
        struct wire_settings saved;
        root = wire_json_parse(arena, edited.data, edited.size, &fault);
        if (!root || !settings_decode(root, &saved, arena, &fault) ||
            wire_integer(wire_member(saved.profile, "key")) != 7 || saved.rate != settings.rate)
            abort();
    }
    wire_writer_free(&edited);
    wire_arena_free(arena);
    return 0;
}
