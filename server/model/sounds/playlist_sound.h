/* Making and changing playlists. A call that fails has changed nothing. */
#pragma once

#include "model/sounds/playlist.h"
#include "model/sounds/sound.h"

/* `sounds` are ready. `start` is in seconds. Gives one reference, or NULL. */
struct sound *playlist_create(struct client *client, struct sound *const *sounds, size_t count,
                              double start, struct fault *fault);

/* Faults as sound_find(). */
struct playlist *playlist_from_handle(const struct scene *scene, uint64_t handle,
                                      struct fault *fault);

bool playlist_append(struct playlist *playlist, struct sound *const *sounds, size_t count,
                     struct fault *fault);
bool playlist_trim(struct playlist *playlist, size_t count, struct fault *fault);
