#include "model/voices/voice_set.h"

#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/scene.h"
#include "model/voices/staged_voice.h"
#include "protocol/codec.h"

static struct core *core_of(const struct voice *layer) {
    return layer->object.scene->core;
}

/* Tells the mixer the `changed` part of what the layer now holds. */
static bool tell_mixer(struct voice *layer, property_mask changed, float fade, uint64_t at) {
    if (!changed) return true;
    struct voice_properties modulated = voice_modulated(layer);
    if (!command_set_voice(layer->mix, &modulated, changed, fade, at)) return false;
    if (changed & VOICE_VOLUME) layer->fades = fade > 0 || at != AT_ONCE;
    uint64_t now = core_time(core_of(layer));
    layer->changed_at = (uint32_t)now;
    voice_rerank(layer->first_layer, now);
    return true;
}

static bool stage_change(struct staged_voice *staged, const struct voice *layer,
                         const struct wire_voice_properties *change, struct fault *fault) {
    struct wire_voice_properties merged = voice_report(layer);
    wire_merge(&wire_voice_properties_type, &merged, change);
    /* A loop range that was accepted while the sound loaded must not block other changes. */
    bool checks_loop = change->named.loop_start || change->named.loop_end;
    return voice_stage(staged, &merged, layer->object.scene, checks_loop ? layer->sound : NULL,
                       fault);
}

static bool change_layer(struct voice *layer, const struct staged_voice *staged,
                         property_mask changed, float fade, uint64_t at) {
    struct staged_voice old = {layer->properties, layer->bus, layer->emitter};
    old.properties.pose = voice_pose(layer);
    voice_commit(layer, staged);
    voice_pose_changed(layer);
    if (tell_mixer(layer, changed, fade, at)) return true;
    voice_commit(layer, &old);
    voice_pose_changed(layer);
    return false;
}

bool voice_set(struct voice *voice, const struct wire_voice_properties *change, float fade,
               uint64_t at, struct fault *fault) {
    if (!scene_may_schedule(voice->object.scene, at, 0, fault)) return false;
    struct staged_voice staged[VOICE_MAX_LAYERS];
    struct voice *layers[VOICE_MAX_LAYERS];
    int count = 0;
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        if (!stage_change(&staged[count], layer, change, fault)) return false;
        layers[count++] = layer;
    }

    at = core_at(core_of(voice), at);
    for (int i = 0; i < count; i++)
        if (!change_layer(layers[i], &staged[i], voice_properties_named(change), fade, at))
            return fail_no_memory(fault);
    if (change->named.priority) {
        voice->properties.priority = (int32_t)change->priority;
        voice_rerank(voice, core_time(core_of(voice)));
    }
    if (change->named.paused && voice->watcher)
        voice->watcher->pause_changed(voice->watcher, voice);
    if (change->named.emitter) voice_notify_parameters(voice, fade);
    return true;
}

bool voice_modulate(struct voice *layer, struct voice_modulation modulation, float fade) {
    struct voice_modulation old = layer->modulation;
    if (!layer->mix) return true;
    property_mask changed = (modulation.volume != old.volume) * VOICE_VOLUME |
                            (modulation.pitch != old.pitch) * VOICE_PITCH |
                            (modulation.lowpass != old.lowpass) * VOICE_LOWPASS;
    layer->modulation = modulation;
    if (tell_mixer(layer, changed, fade, core_at(core_of(layer), AT_ONCE))) return true;
    layer->modulation = old;
    return false;
}

static bool is_feed(const struct sound *sound) {
    return sound_state(sound) == SOUND_READY && sound_info(sound)->kind == SOUND_FEED;
}

bool voice_seek(struct voice *voice, double seconds, uint64_t at, struct fault *fault) {
    struct core *core = core_of(voice);
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix && is_feed(layer->sound))
            return fail(fault, FAULT_UNSUPPORTED, "a voice that plays a feed cannot seek");
    if (!scene_may_schedule(voice->object.scene, at, 0, fault)) return false;

    at = core_at(core, at);
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        if (!command_seek(layer->mix, seconds, at)) return fail_no_memory(fault);
        if (at > core_time(core)) continue;
        layer->sought_seconds = seconds;
        layer->sought_in = queue_open_list(&core->queue);
    }
    return true;
}
