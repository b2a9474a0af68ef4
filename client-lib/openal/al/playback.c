#include "al/playback.h"

#include <float.h>

#include "al/lifetimes.h"
#include "link/link.h"
#include "link/voices.h"
#include "state/queue.h"
#include "state/source.h"

static void play(struct context *context, struct source *source) {
    const struct queue *queue = &source->queue;
    if (source->state == AL_PAUSED) {
        source->state = AL_PLAYING;
        source_mark(context, source, CHANGED_PAUSE);
        return;
    }
    source->state = queue->start < queue->end ? AL_PLAYING : AL_STOPPED;
    source->playhead = (double)queue->start;
    if (source->state == AL_PLAYING && source->offset_unit) {
        double frame = queue_frame_at(queue, source->offset_unit, source->offset);
        if (frame < (double)queue->end) source->playhead = frame;
    }
    source->offset_unit = AL_NONE;
    source_mark(context, source, CHANGED_PLAYHEAD);
}

static void hold(struct context *context, struct source *source) {
    if (source->state != AL_PLAYING) return;
    source->state = AL_PAUSED;
    source_mark(context, source, CHANGED_PAUSE);
}

static void stop(struct context *context, struct source *source) {
    if (source_is_active(source)) source_mark(context, source, CHANGED_PLAYHEAD);
    if (source->state != AL_INITIAL) source->state = AL_STOPPED;
    source->offset_unit = AL_NONE;
}

static void stop_and_rewind(struct context *context, struct source *source) {
    stop(context, source);
    source->state = AL_INITIAL;
}

static ALenum for_each(struct context *context, ALsizei count, const ALuint *names,
                       void (*act)(struct context *, struct source *)) {
    ALenum error = names_check(&context->sources, false, count, names);
    for (ALsizei i = 0; !error && i < count; i++)
        act(context, names_find(&context->sources, names[i]));
    return error;
}

#define TRANSPORT(verb, act)                                                                       \
    void alSource##verb##v(ALsizei count, const ALuint *names) {                                   \
        WITH_CONTEXT(for_each(context, count, names, act));                                        \
    }                                                                                              \
    void alSource##verb(ALuint name) {                                                             \
        alSource##verb##v(1, &name);                                                               \
    }

TRANSPORT(Play, play)
TRANSPORT(Pause, hold)
TRANSPORT(Stop, stop)
TRANSPORT(Rewind, stop_and_rewind)

ALenum playback_set_offset(struct context *context, struct source *source, ALenum unit,
                           double offset) {
    if (!(offset >= 0 && offset <= FLT_MAX)) return AL_INVALID_VALUE;
    if (!source_is_active(source)) {
        source->offset_unit = unit;
        source->offset = offset;
        return AL_NO_ERROR;
    }
    double frame = queue_frame_at(&source->queue, unit, offset);
    if (frame >= (double)source->queue.end) return AL_INVALID_VALUE;
    source->playhead = frame;
    source_mark(context, source, CHANGED_PLAYHEAD);
    return AL_NO_ERROR;
}

double playback_offset(struct context *context, const struct source *source, ALenum unit) {
    link_follow_playheads(context);
    return source_is_active(source) ? queue_offset_at(&source->queue, unit, source->playhead) : 0;
}

/* The index of the buffer that it is at; past the last, once it has stopped. */
static uint32_t current_index(struct context *context, const struct source *source) {
    if (!source_is_active(source)) return source->state == AL_STOPPED ? source->queue.count : 0;
    link_follow_playheads(context);
    return queue_count_before(&source->queue, source->playhead);
}

uint32_t playback_processed(struct context *context, const struct source *source) {
    return source->type != AL_STREAMING || source->looping ? 0 : current_index(context, source);
}

ALuint playback_buffer(struct context *context, const struct source *source) {
    uint32_t index = source->type == AL_STREAMING ? current_index(context, source) : 0;
    const struct buffer *buffer =
        index < source->queue.count ? queue_item(&source->queue, index)->buffer : NULL;
    return buffer ? buffer->id.name : 0;
}

ALenum playback_set_buffer(struct context *context, struct source *source, ALuint name) {
    struct buffer *buffer = names_find(&context->device->buffers, name);
    if (name && !buffer) return AL_INVALID_VALUE;
    if (source_is_active(source)) return AL_INVALID_OPERATION;
    struct queue queue = {0};
    if (buffer && !queue_reserve(&queue, 1)) return AL_OUT_OF_MEMORY;
    if (buffer) queue_push(&queue, buffer);
    queue_clear(&source->queue);
    source->queue = queue;
    source->type = buffer ? AL_STATIC : AL_UNDETERMINED;
    return AL_NO_ERROR;
}

static bool have_one_format(const struct buffer *a, const struct buffer *b) {
    return a->format == b->format && a->rate == b->rate;
}

static ALenum enqueue(struct context *context, ALuint name, ALsizei count, const ALuint *names) {
    if (count <= 0) return count ? AL_INVALID_VALUE : AL_NO_ERROR;
    const struct names *buffers = &context->device->buffers;
    struct source *source = names_find(&context->sources, name);
    if (!source) return AL_INVALID_NAME;
    if (source->type == AL_STATIC) return AL_INVALID_OPERATION;
    ALenum error = names_check(buffers, true, count, names);
    const struct buffer *model = source->queue.model;
    for (ALsizei i = 0; !error && i < count; i++) {
        const struct buffer *buffer = names_find(buffers, names[i]);
        if (!model) model = buffer;
        if (buffer && !have_one_format(buffer, model)) error = AL_INVALID_OPERATION;
    }
    if (error) return error;
    if (!queue_reserve(&source->queue, count)) return AL_OUT_OF_MEMORY;
    for (ALsizei i = 0; i < count; i++) queue_push(&source->queue, names_find(buffers, names[i]));
    source->type = AL_STREAMING;
    source_mark(context, source, CHANGED_QUEUE);
    return AL_NO_ERROR;
}

void alSourceQueueBuffers(ALuint name, ALsizei count, const ALuint *buffers) {
    WITH_CONTEXT(enqueue(context, name, count, buffers));
}

static ALenum unqueue(struct context *context, ALuint name, ALsizei count, ALuint *names) {
    if (count <= 0) return count ? AL_INVALID_VALUE : AL_NO_ERROR;
    struct source *source = names_find(&context->sources, name);
    if (!source) return AL_INVALID_NAME;
    if (!names || (uint32_t)count > playback_processed(context, source)) return AL_INVALID_VALUE;
    for (ALsizei i = 0; i < count; i++) {
        voice_note_unqueue(context, source);
        const struct buffer *buffer = queue_pop(&source->queue);
        names[i] = buffer ? buffer->id.name : 0;
    }
    return AL_NO_ERROR;
}

void alSourceUnqueueBuffers(ALuint name, ALsizei count, ALuint *buffers) {
    WITH_CONTEXT(unqueue(context, name, count, buffers));
}
