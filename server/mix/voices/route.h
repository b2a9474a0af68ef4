/* Changing a voice's route: the bus that it plays into, and whether it is positional. */
#pragma once

#include "mix/voices/voice.h"

/* A voice that is being heard crossfades to the new route, from its next slice. */
void mix_voice_set_route(struct mix_voice *voice, struct route route);

/* Moves each voice on a freed bus to the nearest live bus above it. */
void mix_voices_leave_freed_buses(struct mix_scene *scene);
