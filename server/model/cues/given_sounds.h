/* The sounds that come with a bank from memory, by the paths that the bank has for them. */
#pragma once

#include "model/sounds/sound.h"
#include "protocol/value.h"

/* Zero it to start. */
struct given_sounds {
    struct given_sound *items; /* sorted by path; each holds a reference */
    size_t count;
};

/* Reads a map of paths to handles, which may be NULL. Free the result even on failure. */
bool given_sounds_read(struct given_sounds *given, const struct scene *scene,
                       const struct wire_value *map, struct fault *fault);
void given_sounds_free(struct given_sounds *given);

/* `path` has forward slashes. NULL when it was not given. */
struct sound *given_sounds_find(const struct given_sounds *given, const char *path);
