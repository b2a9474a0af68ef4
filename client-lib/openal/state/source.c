#include "state/source.h"

#include <math.h>

#include "state/queue.h"

void source_unmark(struct source *source) {
    if (!source->changes) return;
    *source->changed_link = source->next_changed;
    if (source->next_changed) source->next_changed->changed_link = source->changed_link;
    source->changes = 0;
}

void source_mark_all(struct context *context, unsigned changes) {
    FOR_EACH_NAMED (source, source, &context->sources)
        if (source_is_active(source)) source_mark(context, source, changes);
}

void source_move_playhead(struct source *source, double frame) {
    double start = (double)source->queue.start, end = (double)source->queue.end;
    if (frame < end)
        source->playhead = fmax(frame, start);
    else if (source->looping && start < end)
        source->playhead = start + fmod(frame - start, end - start);
    else
        source->state = AL_STOPPED;
}

void source_detach(struct source *source) {
    queue_clear(&source->queue);
    for (struct send *send = source->sends; send < source->sends + MOST_SENDS; send++)
        if (send->slot) send->slot->users--;
}
