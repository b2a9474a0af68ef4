/* Each source that is playing or paused has a voice, and a queue of buffers has a playlist. */
#pragma once

#include "state/objects.h"

/* Sends the changes of the marked sources. One that the daemon cannot take now stays marked. */
void voices_update(struct context *context);

/* Ends a source's voice, if it has one. */
void voice_stop(struct context *context, struct source *source);

/* Call it before the first buffer leaves the source's queue. */
void voice_note_unqueue(struct context *context, struct source *source);

/* For a PINNA_EVENT_VOICE_ENDED, or a PINNA_EVENT_ERROR, which may be about a voice. */
void voices_take_event(struct context *context, const pinna_event *event);
