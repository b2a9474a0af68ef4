/* What each voice was told to start `after`, kept beyond the voice's end. A voice that is queued
 * behind one that was stopped or failed while it waited then takes that one's place in the chain.
 * A scene remembers its last 256 links. */
#pragma once

#include "model/voices/voice.h"

/* Does nothing if either handle is 0, or when out of memory. */
void chain_remember(struct scene *scene, uint64_t handle, uint64_t after);

/* The nearest voice up the chain from `handle` that has not ended or been stopped, or NULL. */
struct voice *chain_find_ahead(const struct scene *scene, uint64_t handle);
