#include "model/voices/voice_end.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "dsp/stream.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/scene.h"
#include "model/voices/voice_pool.h"
#include "model/voices/voice_progress.h"
#include "model/voices/voice_queue.h"
#include "model/voices/voice_set.h"

void voice_empty_layer(struct voice *layer) {
    voice_queue_leave(layer);
    if (layer->wait) list_remove(&layer->wait->for_sound.link);
    free(layer->wait);
    layer->wait = NULL;
    free(layer->sends);
    layer->sends = NULL;
    list_remove(&layer->in_scene);
    layer->object.scene->solo_count -= layer->properties.solo;
    layer->properties.solo = false;
    voice_link_bus(layer, NULL);
    voice_link_emitter(layer, NULL);
    sound_cursor_close(layer->cursor);
    layer->cursor = NULL;
    layer->has_source = false;
    if (layer->sound) sound_release(layer->sound);
    layer->sound = NULL;
}

static void finish(struct voice *voice) {
    struct scene *scene = voice->object.scene;
    struct voice_names names = voice_names(voice);
    const struct wire_voice_ended_event event = {
        .handle = voice->object.handle,
        .reason = (enum wire_end_reason)voice->reason,
        .time = (int64_t)voice->end_time,
        .tag = names.tag,
        .cue = names.cue,
        .file = names.file,
        .has = {.tag = names.tag, .cue = names.cue, .file = names.file},
    };
    if (!voice->unannounced)
        scene_send_event(scene, voice_starter(voice), &wire_voice_ended_event_type, &event);
    voice_leave_slot(voice);
    client_reference_drop(voice->starter);
    object_remove(&voice->object);
    free(voice->parameters);
    free(voice);
}

void voice_collect(const struct voice_end *end) {
    struct voice *layer = end->owner, *voice = layer->first_layer;
    if (end->only_progress) {
        voice_send_progress(layer);
        return;
    }
    bool cut_off = voice_stream(layer) && stream_is_abandoned(voice_stream(layer));
    if (voice->reason == END_FINISHED)
        voice->reason = cut_off && end->reason == END_FINISHED ? END_FAILED : end->reason;
    voice->end_time = MAX(voice->end_time, end->time);
    struct scene *scene = layer->object.scene;
    LIST_EACH(link, &scene->voice_observers) {
        CONTAINER_OF(link, struct voice_observer, link)->ended(layer);
    }
    pose_cache_remove(&scene->voice_pool->pose_cache, layer->object.handle);
    scheduled_cancel(scene->core, &voice_change_class, layer);
    layer->mix = NULL;
    scene->voice_pool->count--;
    voice_empty_layer(layer);
    if (!voice_sounding_layer(voice)) finish(voice);
}

void voice_end_later(struct voice *voice, enum end_reason reason) {
    struct scene *scene = voice->object.scene;
    voice->reason = reason;
    voice->end_time = core_time(scene->core);
    list_append(&scene->voice_pool->unplayed, &voice->in_scene);
}

void voices_end_unplayed(struct voice_pool *pool) {
    LIST_EACH(link, &pool->unplayed) {
        list_remove(link);
        finish(CONTAINER_OF(link, struct voice, in_scene));
    }
}
