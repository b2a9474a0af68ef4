#include "model/voices/voice_progress.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/scenes/scene.h"
#include "model/sounds/sound_markers.h"

static int64_t marker_frame(const struct voice *layer, size_t index) {
    const struct marker *marker = &sound_markers(layer->sound)->items[index];
    return llround(marker->seconds * sound_info(layer->sound)->rate);
}

bool voice_follow_progress(struct voice *layer) {
    if (!layer->first_layer->progress_events) return true;
    size_t count = sound_markers(layer->sound)->count;
    int64_t *frames = malloc((count + 1) * sizeof *frames);
    for (size_t i = 0; frames && i < count; i++) frames[i] = marker_frame(layer, i);
    bool sent = frames && command_report_progress(layer->mix, frames, count);
    free(frames);
    return sent;
}

/* The events have different types, but all have these keys. */
#define SEND(event, voice, at, ...)                                                                \
    scene_send_event((voice)->object.scene, voice_starter(voice), &wire_##event##_type,            \
                     &(struct wire_##event){.handle = (voice)->object.handle,                      \
                                            .time = (int64_t)(at),                                 \
                                            .tag = voice_names(voice).tag,                         \
                                            .has.tag = (voice)->has_tag,                           \
                                            __VA_ARGS__})

static void send_markers(const struct voice *layer, const struct voice_progress *news) {
    for (size_t i = news->first; i < news->first + news->count; i++) {
        int64_t later = marker_frame(layer, i) - marker_frame(layer, news->first);
        SEND(voice_marker_event, layer->first_layer,
             news->time + llround((double)later / news->step),
             .name = sound_markers(layer->sound)->items[i].name);
    }
}

void voice_send_progress(struct voice *layer) {
    struct voice *voice = layer->first_layer;
    for (struct voice_progress news; voice_take_progress(layer->mix, &news);) {
        if (voice->unannounced) continue;
        if (news.kind == PROGRESS_MARKERS) send_markers(layer, &news);
        if (news.kind == PROGRESS_LOOPED) SEND(voice_looped_event, voice, news.time, );
        if (news.kind == PROGRESS_STARTED && !voice->has_told_start) {
            voice->has_told_start = true;
            SEND(voice_started_event, voice, news.time, );
        }
    }
}
