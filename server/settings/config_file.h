/* Saves into the configuration file, which a player may also edit by hand. */
#pragma once

#include "protocol/schema.h"

/* Writes the named members of the struct `value` into the file's object `key`, and keeps the rest
 * of its text. The file is made if need be. Call it on a worker. The path is settings->config. */
bool config_save_named(const char *path, const char *key, const struct wire_type *type,
                       const void *value, struct fault *fault);
