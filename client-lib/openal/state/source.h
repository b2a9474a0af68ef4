/* What both the program's calls and the daemon's reports do to a source. */
#pragma once

#include "state/objects.h"

static inline bool source_is_active(const struct source *source) {
    return source->state == AL_PLAYING || source->state == AL_PAUSED;
}

static inline void source_mark(struct context *context, struct source *source, unsigned changes) {
    if (!source->changes) {
        source->next_changed = context->changed;
        source->changed_link = &context->changed;
        if (context->changed) context->changed->changed_link = &source->next_changed;
        context->changed = source;
    }
    source->changes |= changes;
}

void source_unmark(struct source *source);

/* Marks each source that is playing or paused. */
void source_mark_all(struct context *context, unsigned changes);

/* Sends it on from a frame of its queue. At or past the end it loops, or else stops. */
void source_move_playhead(struct source *source, double frame);

/* Lets go of its buffers and its slots. */
void source_detach(struct source *source);
