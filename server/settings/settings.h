/* The daemon's settings. A flag overrides the configuration file, which overrides the default. */
#pragma once

#include "protocol/schema.h"

enum { CONFIG_VERSION = 1 };

/* Afterwards `socket` is set, `config` is where the file is or would be (NULL with no home), and
 * `sound_root` is absolute and free of symlinks. Text lives in the arena. */
bool settings_load(struct wire_settings *settings, const struct wire_settings *flags,
                   struct wire_arena *arena, struct fault *fault);

/* Checks the configuration file's value, and fills `settings` from it and the defaults. */
bool settings_decode(const struct wire_value *root, struct wire_settings *settings,
                     struct wire_arena *arena, struct fault *fault);

/* What the schema alone cannot check. */
bool settings_check(const struct wire_settings *settings, struct fault *fault);
