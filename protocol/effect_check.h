/* What the schema cannot say of an `effects` list: which keys each type takes, and their defaults.
 * Calls and banks share it. */
#pragma once

#include "protocol/cue_check.h"

/* `where` goes in front of each key in a message. `owner` is the name of the list's bus, or NULL.
 */
void effects_check(const struct wire_effect *effects, size_t count, const char *owner,
                   const char *where, struct findings *findings);

/* Gives each key of the effect's type that has no value its default, and its `has`. */
void effect_fill_defaults(struct wire_effect *effect);
