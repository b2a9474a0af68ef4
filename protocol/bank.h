/* Reads a bank, the JSON file that defines a game's cues, buses, snapshots and contact rules, for
 * the daemon and for `pinnactl bank check`. The schema's tables check each key and value, and this
 * file checks that the parts fit one another.
 *
 * Every fault is reported, with a message that starts with the line or the key's path. */
#pragma once

#include "platform/files.h"
#include "protocol/codec.h"
#include "protocol/schema.h"

enum { BANK_VERSION = 2, BANK_LARGEST = 16 << 20, BANK_MOST_SOUNDS = 16384 };

/* Reads and closes the file. `bank` lives in the arena, and holds what could be read even when the
 * result is false. */
bool bank_read(int descriptor, struct wire_arena *arena, struct wire_bank *bank,
               wire_report *report, void *context);
bool bank_parse(const void *text, size_t size, struct wire_arena *arena, struct wire_bank *bank,
                wire_report *report, void *context);

/* NULL when the bank has none of that name. */
const struct wire_bus_properties *bank_find_bus(const struct wire_bank *bank, const char *name);

/* The buses and cues that a bank may name without defining them. */
struct bank_outside {
    bool (*has_bus)(void *context, const char *name);
    bool (*has_cue)(void *context, const char *name);
    void *context;
};

/* Checks that each bus and cue that the bank names exists. */
bool bank_check_names(const struct wire_bank *bank, const struct bank_outside *outside,
                      wire_report *report, void *context);

struct bank_sound {
    char where[128]; /* such as "cues.hum.sounds[0]" */
    char path[OS_PATH_SIZE * 2];
    bool stream;
    enum wire_ambisonic ambisonic;
    const struct wire_effect *effect; /* whose impulse response it is; NULL for a cue's */
};

/* Visits the sounds cue by cue, each cue's own and then its layers', and last those of the buses'
 * effects. `path` is the bank's. */
void bank_each_sound(const struct wire_bank *bank, const char *path,
                     void (*visit)(void *context, const struct bank_sound *sound), void *context);
