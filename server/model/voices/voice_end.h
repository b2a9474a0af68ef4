/* How a voice ends: each layer lets go of what it holds, and with the last one the client gets
 * `voice.ended` and the voice is freed. */
#pragma once

#include "model/voices/voice.h"

struct voice_pool;

/* Ends a layer that the mixer has let go of, or sends the events of its progress. */
void voice_collect(const struct voice_end *end);

/* Lets go of all that a layer holds. Harmless for a layer that holds nothing. */
void voice_empty_layer(struct voice *layer);

/* For a voice that never reached the mixer. It ends in voices_end_unplayed(), since the answer to
 * its call must come first. */
void voice_end_later(struct voice *voice, enum end_reason reason);
void voices_end_unplayed(struct voice_pool *pool);
