/* A source's properties as those of a voice. */
#pragma once

#include "state/objects.h"

/* The daemon's bound on a coordinate, which OpenAL does not have. */
pinna_vec3 within_world(pinna_vec3 vector);

/* Starts the voice with all of them. Its handle is 0 if the daemon cannot take it now. */
void voice_settings_play(const struct context *context, struct source *source, pinna_sound sound,
                         double offset);

/* Each sends what differs from that which the voice has. */
void voice_settings_update(const struct context *context, struct source *source);
void voice_settings_update_pause(const struct context *context, struct source *source);
