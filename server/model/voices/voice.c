/* Changing a voice, and asking about it. voice_life.c starts and ends it. */
#include "model/voices/voice.h"

#include "base/numbers.h"
#include "model/acoustics/acoustics.h"
#include "model/engine.h"
#include "model/property_conversions.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/voices/emitter.h"
#include "model/voices/staged_voice.h"
#include "protocol/codec.h"

/* The properties' own ranges, which modulation must not leave. */
#define MAX_VOLUME 16.0f
#define MIN_PITCH 0.01f
#define MAX_PITCH 64.0f

static struct engine *engine_of(const struct voice *layer) {
    return layer->object.scene->engine;
}

struct voice *voice_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &voice_class, fault);
    return object ? CONTAINER_OF(object, struct voice, object) : NULL;
}

struct voice *voice_sounding_layer(struct voice *voice) {
    while (voice && !voice->mix) voice = voice->next_layer;
    return voice;
}

void voice_link_bus(struct voice *layer, struct bus *bus) {
    if (layer->bus) layer->bus->voice_count--;
    if (bus) bus->voice_count++;
    layer->bus = bus;
    layer->properties.bus = bus ? bus->mix : NULL;
}

void voice_link_emitter(struct voice *layer, struct emitter *emitter) {
    layer->properties.emitter = emitter ? emitter->mix : NULL;
    if (emitter == layer->emitter) return;
    layer->emitter = emitter;
    list_remove(&layer->in_emitter);
    if (emitter) list_append(&emitter->voices, &layer->in_emitter);
}

void voice_tell_of_parameters(struct voice *voice, float fade) {
    struct voice_watcher *watcher = voice->watcher;
    if (watcher && watcher->parameters_changed) watcher->parameters_changed(watcher, voice, fade);
}

void voice_pose_changed(struct voice *layer) {
    struct pose_cache *pose_cache = &engine_of(layer)->pose_cache;
    uint64_t handle = layer->object.handle;
    if (handle && !layer->next_layer && layer->properties.positional)
        pose_cache_put(pose_cache, &(struct cached_pose){handle, layer->object.scene, layer->mix,
                                                         layer->properties.pose});
    else
        pose_cache_remove(pose_cache, handle);
    acoustics_voice_changed(layer);
}

struct pose voice_pose(const struct voice *layer) {
    const struct cached_pose *cached =
        pose_cache_find(&engine_of(layer)->pose_cache, layer->object.handle);
    return cached ? cached->pose : layer->properties.pose;
}

struct voice_properties voice_modulated(const struct voice *layer) {
    struct voice_properties modulated = layer->properties;
    modulated.pose = voice_pose(layer);
    modulated.volume = clampf(modulated.volume * layer->modulation.volume, 0, MAX_VOLUME);
    modulated.pitch = clampf(modulated.pitch * layer->modulation.pitch, MIN_PITCH, MAX_PITCH);
    float lowpass = layer->modulation.lowpass;
    if (lowpass > 0 && (modulated.lowpass == 0 || lowpass < modulated.lowpass))
        modulated.lowpass = lowpass;
    return modulated;
}

struct voice_properties voice_effective(const struct voice *layer) {
    struct voice_properties effective = voice_modulated(layer);
    if (!layer->emitter) return effective;
    const struct emitter_properties *emitter = &layer->emitter->properties;
    effective.emitter = NULL;
    effective.pose = emitter->pose;
    effective.positional = true;
    effective.occlusion = 1 - (1 - effective.occlusion) * (1 - emitter->occlusion);
    return effective;
}

/* Tells the mixer the `changed` part of what the layer now holds. */
static bool tell_mixer(struct voice *layer, property_mask changed, float fade, uint64_t at) {
    if (!changed) return true;
    struct voice_properties modulated = voice_modulated(layer);
    if (!command_set_voice(layer->mix, &modulated, changed, fade, at)) return false;
    if (changed & VOICE_VOLUME) layer->fades = fade > 0 || at != AT_ONCE;
    layer->changed_at = engine_time(engine_of(layer));
    layer->estimated_loudness = -1;
    return true;
}

static bool stage_change(struct staged_voice *staged, const struct voice *layer,
                         const struct wire_voice_properties *change, struct fault *fault) {
    struct wire_voice_properties merged = voice_report(layer);
    wire_merge(&wire_voice_properties_type, &merged, change);
    /* A range that was taken while the sound loaded does not stand in the way of other changes. */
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

    at = engine_at(engine_of(voice), at);
    for (int i = 0; i < count; i++)
        if (!change_layer(layers[i], &staged[i], voice_properties_named(change), fade, at))
            return fail_no_memory(fault);
    if (change->named.priority) voice->properties.priority = (int32_t)change->priority;
    if (change->named.emitter) voice_tell_of_parameters(voice, fade);
    return true;
}

bool voice_modulate(struct voice *layer, struct voice_modulation modulation, float fade) {
    struct voice_modulation old = layer->modulation;
    if (!layer->mix) return true;
    property_mask changed = (modulation.volume != old.volume) * VOICE_VOLUME |
                            (modulation.pitch != old.pitch) * VOICE_PITCH |
                            (modulation.lowpass != old.lowpass) * VOICE_LOWPASS;
    layer->modulation = modulation;
    if (tell_mixer(layer, changed, fade, engine_at(engine_of(layer), AT_ONCE))) return true;
    layer->modulation = old;
    return false;
}

static bool is_feed(const struct sound *sound) {
    return sound_state(sound) == SOUND_READY && sound_info(sound)->kind == SOUND_FEED;
}

bool voice_seek(struct voice *voice, double seconds, uint64_t at, struct fault *fault) {
    struct engine *engine = engine_of(voice);
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix && is_feed(layer->sound))
            return fail(fault, FAULT_UNSUPPORTED, "a voice that plays a feed cannot seek");
    if (!scene_may_schedule(voice->object.scene, at, 0, fault)) return false;

    at = engine_at(engine, at);
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        if (!command_seek(layer->mix, seconds, at)) return fail_no_memory(fault);
        if (at > engine_time(engine)) continue;
        layer->sought_seconds = seconds;
        layer->sought_in = engine_open_list(engine);
    }
    return true;
}

void voice_drop(struct voice *voice, enum end_reason reason) {
    if (list_is_empty(&voice->in_slots)) return;
    voice_slots_leave(&voice->object.scene->slots, voice);
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix) command_stop(layer->mix, reason, 0, AT_ONCE);
}

static void stop_layer(struct voice *layer, enum end_reason reason, float fade, uint64_t at) {
    command_stop(layer->mix, reason, fade, at);
    layer->fades = true;
}

void voice_stop(struct voice *voice, enum end_reason reason, float fade, uint64_t at) {
    at = engine_at(engine_of(voice), at);
    if (fade == 0 && at <= engine_time(engine_of(voice))) voice_drop(voice, reason);
    if (list_is_empty(&voice->in_slots)) return;
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix) stop_layer(layer, reason, fade, at);
}

static bool plays_under(const struct voice *voice, const struct bus *bus) {
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix && bus_is_under(layer->bus, bus)) return true;
    return false;
}

bool voices_stop_all(struct scene *scene, const struct bus *bus, float fade, uint64_t at,
                     struct fault *fault) {
    if (!scene_may_schedule(scene, at, 0, fault)) return false;
    LIST_EACH(link, &scene->slots.voices) {
        struct voice *voice = CONTAINER_OF(link, struct voice, in_slots);
        if (plays_under(voice, bus)) voice_stop(voice, END_STOPPED, fade, at);
    }
    return true;
}

void voice_leave_emitter(struct voice *layer, float fade) {
    struct voice_properties effective = voice_effective(layer);
    layer->properties.pose = effective.pose;
    layer->properties.pose.velocity = (vec3){0, 0, 0};
    layer->properties.positional = true;
    layer->properties.occlusion = effective.occlusion;
    voice_link_emitter(layer, NULL);
    voice_pose_changed(layer);
    if (!layer->properties.loop) return;
    if (layer->first_layer->next_layer)
        stop_layer(layer, END_STOPPED, fade, engine_at(engine_of(layer), AT_ONCE));
    else
        voice_stop(layer, END_STOPPED, fade, AT_ONCE);
}

static float estimate_loudness(const struct voice *layer) {
    const struct scene *scene = layer->object.scene;
    struct voice_properties effective = voice_effective(layer);
    float gain = effective.muted ? 0 : effective.volume * scene->properties.volume;
    for (const struct bus *bus = layer->bus; bus; bus = bus->parent)
        gain *= bus->settings.muted ? 0 : bus->settings.volume;
    return gain * voice_geometry_of(layer, &effective).gain;
}

struct voice_geometry voice_geometry_of(const struct voice *layer,
                                        const struct voice_properties *effective) {
    const struct scene *scene = layer->object.scene;
    struct voice_geometry geometry = voice_measure(scene->engine->mixer, effective,
                                                   &scene->properties, &scene->listener.properties);
    if (!effective->positional) geometry.gain = fmaxf(geometry.occlusion_gain, effective->min_gain);
    return geometry;
}

float voice_loudness(struct voice *layer, uint64_t now) {
    if (now > layer->changed_at) {
        float measured = voice_read(layer->mix).loudness;
        if (measured >= 0) return measured;
    }
    if (layer->estimated_loudness < 0 || now != layer->estimated_at) {
        layer->estimated_loudness = estimate_loudness(layer);
        layer->estimated_at = now;
    }
    return layer->estimated_loudness;
}

struct stream *voice_stream(const struct voice *layer) {
    return layer->has_source ? sound_stream(layer->sound, layer->cursor) : NULL;
}

double voice_seconds(const struct voice *layer) {
    if (!engine_has_applied(engine_of(layer), layer->sought_in)) return layer->sought_seconds;
    int64_t frame = voice_read(layer->mix).frame;
    return frame < 0 ? layer->sought_seconds : (double)frame / sound_info(layer->sound)->rate;
}

bool voice_is_paused(const struct voice *layer) {
    for (const struct bus *bus = layer->bus; bus; bus = bus->parent)
        if (bus->settings.paused) return true;
    return layer->properties.paused || layer->object.scene->properties.paused;
}
