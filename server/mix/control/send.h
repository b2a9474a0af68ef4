/* Making and sending a command, and freeing it when it comes back.
 *
 * The files of this folder run on the control thread. The exceptions are the `apply_` and
 * `open_` functions, which the audio thread calls to pass a command's arguments to the layers
 * below. */
#pragma once

#include "mix/core/scene_state.h"

/* A struct of `size` bytes that starts with a command; only that part is cleared. `scene` is
 * optional. NULL when out of memory. */
void *command_create(struct mixer *mixer, struct mix_scene *scene, size_t size,
                     void (*apply)(struct command *command));

/* The same for a command that is skipped if `voice` has ended. */
void *command_create_for_voice(struct mix_voice *voice, size_t size,
                               void (*apply)(struct command *command));

/* Adds the command to the open list, with a reference to each object that it names. */
void command_send(struct command *command, uint64_t at);
