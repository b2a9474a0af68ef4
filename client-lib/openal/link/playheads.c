#include "link/playheads.h"

#include <math.h>
#include <stdlib.h>

#include "link/connect.h"
#include "state/source.h"

void playheads_free(struct link *link) {
    free(link->asked);
    free(link->asked_voices);
    free(link->answers);
}

static bool list_voices(struct context *context) {
    struct link *link = &context->link;
    if (link->voice_count > link->asked_capacity) {
        playheads_free(link);
        size_t capacity = 2 * (size_t)link->voice_count;
        link->asked = malloc(capacity * sizeof *link->asked);
        link->asked_voices = malloc(capacity * sizeof *link->asked_voices);
        link->answers = malloc(capacity * sizeof *link->answers);
        link->asked_capacity = link->asked && link->asked_voices && link->answers ? capacity : 0;
    }
    link->asked_count = 0;
    if (!link->voice_count || !link->asked_capacity) return false;
    FOR_EACH_NAMED (source, source, &context->sources) {
        if (!source->voice.handle.id) continue;
        link->asked_voices[link->asked_count] = source->voice.handle;
        link->asked[link->asked_count++] = (struct asked){source->id.name, source->voice.listed};
    }
    return true;
}

static void take_answers(struct context *context) {
    const struct link *link = &context->link;
    for (uint32_t i = 0; i < link->asked_count; i++) {
        struct source *source = names_find(&context->sources, link->asked[i].source);
        if (!source || source->voice.handle.id != link->asked_voices[i].id ||
            source->changes & CHANGED_PLAYHEAD || link->answers[i] < 0)
            continue;
        source->voice.received = link->asked[i].listed;
        /* A pause takes a moment to arrive, and must not be seen to creep. */
        if (source->state == AL_PAUSED && context->device->kind == DEVICE_PLAYBACK) continue;
        /* Only the voice's end stops the source. The small part keeps a whole frame whole. */
        double frame =
            (double)source->voice.origin + link->answers[i] * source->queue.model->rate + 1e-4;
        source_move_playhead(source, fmin(frame, (double)source->queue.end - 0.5));
    }
}

void playheads_request(struct context *context) {
    struct link *link = &context->link;
    if (!link->request && list_voices(context))
        link->request =
            pinna_request_playheads(link->client, link->asked_voices, link->asked_count);
}

void playheads_take_reply(struct context *context, const pinna_event *event,
                          const pinna_reply *details) {
    struct link *link = &context->link;
    if (!link->request || event->count != link->request) return;
    link->request = 0;
    if (pinna_reply_playheads(details, link->answers, link->asked_count, NULL) == link->asked_count)
        take_answers(context);
}

void playheads_fetch(struct context *context) {
    struct link *link = &context->link;
    link->unfollowed = 0;
    if (list_voices(context) &&
        pinna_get_playheads(link->client, link->asked_voices, link->asked_count, link->answers,
                            NULL, PATIENCE, NULL) == PINNA_OK)
        take_answers(context);
}

void playheads_advance(struct context *context, double seconds) {
    FOR_EACH_NAMED (source, source, &context->sources)
        if (source->state == AL_PLAYING)
            source_move_playhead(source, source->playhead +
                                             seconds * source->pitch * source->queue.model->rate);
}
