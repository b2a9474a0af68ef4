#include "link/voices.h"

#include <stdlib.h>
#include <string.h>

#include "link/sounds.h"
#include "link/voice_settings.h"
#include "state/queue.h"
#include "state/source.h"

enum { MOVES_AT_ONCE = 256 };

static void forget_voice(struct context *context, struct voice *voice) {
    if (voice->playlist.id)
        pinna_sound_free(context->link.client, pinna_playlist_sound(voice->playlist));
    context->link.voice_count -= voice->handle.id != 0;
    voice->handle.id = voice->playlist.id = voice->spent_sounds = 0;
}

void voice_stop(struct context *context, struct source *source) {
    if (source->voice.handle.id) pinna_voice_stop(context->link.client, source->voice.handle, 0);
    forget_voice(context, &source->voice);
}

/* Adds the buffers that the playlist lacks, and makes it if there is none. */
static bool list_buffers(struct context *context, struct source *source) {
    pinna_client *client = context->link.client;
    struct voice *voice = &source->voice;
    const struct queue *queue = &source->queue;
    for (uint32_t i = queue_count_before(queue, (double)voice->listed); i < queue->count; i++) {
        const struct queued *item = queue_item(queue, i);
        uint32_t count = sounds_count(item->buffer);
        if (!count) continue;
        const pinna_sound *sounds = sounds_of(context, item->buffer);
        if (!sounds) return false;
        if (!voice->playlist.id)
            voice->playlist = pinna_playlist_create(client, sounds, count);
        else if (pinna_playlist_append(client, voice->playlist, sounds, count) != PINNA_OK)
            return false;
        if (!voice->playlist.id) return false;
        voice->listed = item->end;
    }
    return true;
}

static bool start_voice(struct context *context, struct source *source) {
    struct voice *voice = &source->voice;
    const struct queue *queue = &source->queue;
    voice->origin = voice->listed = queue->start;
    voice->received = queue->end;
    pinna_sound sound;
    if (source->type == AL_STATIC && sounds_count(queue->model) == 1) {
        const pinna_sound *sounds = sounds_of(context, queue_item(queue, 0)->buffer);
        if (!sounds) return false;
        sound = *sounds;
        voice->listed = queue->end;
    } else {
        if (!list_buffers(context, source)) return false;
        sound = pinna_playlist_sound(voice->playlist);
    }
    voice_settings_play(context, source, sound,
                        (source->playhead - (double)voice->origin) / queue->model->rate);
    context->link.voice_count += voice->handle.id != 0;
    return voice->handle.id != 0;
}

void voice_note_unqueue(struct context *context, struct source *source) {
    if (!source->voice.playlist.id) return;
    source->voice.spent_sounds += sounds_count(queue_item(&source->queue, 0)->buffer);
    source_mark(context, source, CHANGED_QUEUE);
}

static bool update_playlist(struct context *context, struct source *source) {
    struct voice *voice = &source->voice;
    if (!list_buffers(context, source)) return false;
    /* A loopback device's daemon mixes nothing before it has read this. */
    if (context->device->kind == DEVICE_LOOPBACK) voice->received = voice->listed;
    if (voice->spent_sounds &&
        pinna_playlist_trim(context->link.client, voice->playlist, voice->spent_sounds) == PINNA_OK)
        voice->spent_sounds = 0;
    return !voice->spent_sounds;
}

/* Sends all but the pose, and returns the changes that are left. */
static unsigned update_voice(struct context *context, struct source *source) {
    unsigned changes = source->changes;
    if (changes & CHANGED_PLAYHEAD) {
        voice_stop(context, source);
        return source_is_active(source) && !start_voice(context, source) ? CHANGED_PLAYHEAD : 0;
    }
    if (!source->voice.handle.id) return 0;
    if (changes & CHANGED_QUEUE && update_playlist(context, source)) changes &= ~CHANGED_QUEUE;
    if (changes & CHANGED_PAUSE) voice_settings_update_pause(context, source);
    changes &= ~CHANGED_PAUSE;
    if (context->is_deferring) return changes;
    if (changes & CHANGED_SETTINGS) voice_settings_update(context, source);
    return changes & ~CHANGED_SETTINGS;
}

void voices_update(struct context *context) {
    pinna_transform moves[MOVES_AT_ONCE];
    uint32_t count = 0;
    struct source *next = context->changed;
    context->changed = NULL;
    for (struct source *source; (source = next);) {
        next = source->next_changed;
        unsigned left = update_voice(context, source);
        if (left & CHANGED_POSE && !context->is_deferring) {
            if (source->voice.is_positional)
                moves[count++] =
                    (pinna_transform){source->voice.handle.id, within_world(source->position),
                                      within_world(source->velocity),
                                      within_world(source->direction), left & CHANGED_POSE};
            left &= ~CHANGED_POSE;
        }
        source->changes = 0;
        if (left) source_mark(context, source, left);
        if (count == MOVES_AT_ONCE || (count && !next)) {
            pinna_set_transforms(context->link.client, moves, count);
            count = 0;
        }
    }
}

static struct source *source_of(const struct context *context, const pinna_event *event) {
    if (!event->handle) return NULL;
    if (event->type == PINNA_EVENT_VOICE_ENDED) {
        const char *number = strchr(event->text, ' '); /* its tag ends with the source's name */
        struct source *source =
            number ? names_find(&context->sources, (uint32_t)strtoul(number, NULL, 10)) : NULL;
        return source && source->voice.handle.id == event->handle ? source : NULL;
    }
    FOR_EACH_NAMED (source, source, &context->sources)
        if (source->voice.handle.id == event->handle) return source;
    return NULL;
}

void voices_take_event(struct context *context, const pinna_event *event) {
    struct source *source = source_of(context, event);
    if (!source) return;
    if (event->type == PINNA_EVENT_ERROR)
        voice_stop(context, source);
    else
        forget_voice(context, &source->voice);
    if (source->changes & CHANGED_PLAYHEAD) return;
    /* More buffers, or the word to loop, may have been on their way as the voice ran out. */
    if (event->type == PINNA_EVENT_VOICE_ENDED && event->reason == PINNA_ENDED_FINISHED)
        source_move_playhead(source, (double)source->voice.received);
    else
        source->state = AL_STOPPED;
    if (source_is_active(source)) source_mark(context, source, CHANGED_PLAYHEAD);
}
