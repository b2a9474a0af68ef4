/* A buffer's samples as sounds in a context's scene. One message holds only so much, so a long
 * buffer is several sounds. An empty one is none. */
#pragma once

#include "state/objects.h"

uint32_t sounds_count(const struct buffer *buffer);

/* Sends those that the scene lacks. NULL if the daemon cannot take them now. */
const pinna_sound *sounds_of(struct context *context, struct buffer *buffer);

/* Frees them in every scene, when the samples go. */
void sounds_free(struct buffer *buffer);

/* For a scene that has ended, with all its sounds. */
void sounds_forget(const struct context *context);
