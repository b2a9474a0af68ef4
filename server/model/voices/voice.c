#include "model/voices/voice.h"

#include "base/numbers.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/scenes/snapshot.h"
#include "model/scenes/tempo.h"
#include "model/voices/emitter.h"
#include "model/voices/voice_pool.h"
#include "model/voices/voice_queue.h"

/* The properties' own ranges, which modulation must not leave. */
#define MAX_VOLUME 16.0f
#define MIN_PITCH 0.01f
#define MAX_PITCH 64.0f

static struct core *core_of(const struct voice *layer) {
    return layer->object.scene->core;
}

static void abandon(struct object *object) {
    voice_drop(CONTAINER_OF(object, struct voice, object), END_STOPPED);
}

const struct object_class voice_class = {.name = "voice", .abandon = abandon};

struct voice *voice_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &voice_class, fault);
    return object ? CONTAINER_OF(object, struct voice, object) : NULL;
}

struct voice *voice_sounding_layer(struct voice *voice) {
    while (voice && !voice->mix) voice = voice->next_layer;
    return voice;
}

struct client *voice_starter(const struct voice *voice) {
    return voice->starter ? voice->starter->client : NULL;
}

struct voice_names voice_names(const struct voice *voice) {
    const struct voice *last = voice;
    while (last->next_layer) last = last->next_layer;
    const char *text = (const char *)(last + 1);
    struct voice_names names = {.tag = voice->has_tag ? text : NULL};
    if (names.tag) text += strlen(text) + 1;
    if (voice->origin == VOICE_OF_CUE) names.best = names.cue = text;
    if (voice->origin == VOICE_OF_FILE) names.best = names.file = text;
    if (names.tag && *names.tag) names.best = names.tag;
    return names;
}

/* Orders by priority, and then by loudness: floats that are not negative order as their bits do. */
static uint64_t rank_of(const struct voice *voice, uint64_t now) {
    float loudness = fabsf(voice_total_loudness(voice, now));
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    return (uint64_t)((int64_t)voice->properties.priority - INT32_MIN) << 32 | bits;
}

bool voice_rerank(struct voice *voice, uint64_t now) {
    return !list_is_empty(&voice->in_slots) &&
           heap_set_key(&voice->object.scene->slots.ranking, &voice->in_ranking,
                        rank_of(voice, now));
}

void voice_take_slot(struct voice *voice) {
    struct voice_slots *slots = &voice->object.scene->slots;
    list_append(&slots->voices, &voice->in_slots);
    heap_add(&slots->ranking, &voice->in_ranking, rank_of(voice, core_time(core_of(voice))));
    slots->taken++;
}

void voice_leave_slot(struct voice *voice) {
    struct voice_slots *slots = &voice->object.scene->slots;
    if (list_is_empty(&voice->in_slots)) return;
    if (slots->next_to_review == &voice->in_slots) slots->next_to_review = voice->in_slots.next;
    list_remove(&voice->in_slots);
    heap_remove(&slots->ranking, &voice->in_ranking);
    slots->taken--;
    if (voice->watcher) voice->watcher->left_slot(voice->watcher, voice);
}

void voice_set_properties(struct voice *layer, const struct voice_properties *properties) {
    layer->object.scene->solo_count += properties->solo - layer->properties.solo;
    layer->properties = *properties;
}

void voice_link_bus(struct voice *layer, struct bus *bus) {
    if (layer->bus) layer->bus->voice_count--;
    if (bus) bus->voice_count++;
    if (bus != layer->bus) list_remove(&layer->in_bus);
    if (bus && bus != layer->bus) list_append(&bus->voices, &layer->in_bus);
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

void voice_notify_parameters(struct voice *voice, float fade) {
    struct voice_watcher *watcher = voice->watcher;
    if (watcher) watcher->parameters_changed(watcher, voice, fade);
}

void voice_pose_changed(struct voice *layer) {
    struct pose_cache *pose_cache = &layer->object.scene->voice_pool->pose_cache;
    uint64_t handle = layer->object.handle;
    if (handle && !layer->next_layer && layer->properties.positional)
        pose_cache_put(pose_cache, &(struct cached_pose){handle, layer->object.scene, layer->mix,
                                                         layer->properties.pose});
    else
        pose_cache_remove(pose_cache, handle);
    LIST_EACH(link, &layer->object.scene->voice_observers) {
        CONTAINER_OF(link, struct voice_observer, link)->changed(layer);
    }
}

struct pose voice_pose(const struct voice *layer) {
    const struct cached_pose *cached =
        pose_cache_find(&layer->object.scene->voice_pool->pose_cache, layer->object.handle);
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

void voice_drop(struct voice *voice, enum end_reason reason) {
    if (list_is_empty(&voice->in_slots)) return;
    voice_leave_slot(voice);
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix) command_stop(layer->mix, reason, 0, AT_ONCE);
}

static void stop_layer(struct voice *layer, enum end_reason reason, float fade, uint64_t at) {
    command_stop(layer->mix, reason, fade, at);
    layer->has_envelope = true;
}

void voice_stop(struct voice *voice, enum end_reason reason, float fade, uint64_t at) {
    at = core_at(core_of(voice), at);
    if (fade == 0 && at <= core_time(core_of(voice))) voice_drop(voice, reason);
    if (list_is_empty(&voice->in_slots)) return;
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix) stop_layer(layer, reason, fade, at);
}

void voice_stop_on_beat(struct voice *voice, enum end_reason reason, float fade,
                        struct beat_timing timing) {
    if (timing.quantum == 0) voice_stop(voice, reason, fade, timing.at);
    if (timing.quantum == 0 || list_is_empty(&voice->in_slots)) return;
    timing.at = core_at(core_of(voice), timing.at);
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        layer->has_envelope = true;
        if (layer->mix && !command_stop_on_beat(layer->mix, reason, fade, timing))
            stop_layer(layer, reason, fade, timing.at);
    }
}

bool voice_check_timing(const struct voice *voice, struct beat_timing timing, struct fault *fault) {
    uint64_t at = core_at(core_of(voice), timing.at);
    if (timing.quantum == 0) return scene_may_schedule(voice->object.scene, at, 0, fault);
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix && !tempo_check_quantize(layer->bus, at, fault)) return false;
    return scene_may_schedule(voice->object.scene, UINT64_MAX, 0, fault);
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
        stop_layer(layer, END_STOPPED, fade, core_at(core_of(layer), AT_ONCE));
    else
        voice_stop(layer, END_STOPPED, fade, AT_ONCE);
}

bool voice_is_left_out(const struct voice *layer) {
    return layer->object.scene->solo_count && !layer->properties.solo &&
           !bus_inherit(layer->bus, 1).solo;
}

static float estimate_loudness(const struct voice *layer) {
    const struct scene *scene = layer->object.scene;
    struct voice_properties effective = voice_effective(layer);
    if (effective.muted || voice_is_left_out(layer)) return 0;
    /* A room sends back what a cone aims away from the listener. */
    if (scene->reflects && effective.use_geometry) effective.cone.outer_gain = 1;
    float gain = effective.volume * scene->properties.volume;
    if (table_count(&scene->snapshots)) gain *= snapshots_gain(scene, layer->bus);
    return bus_inherit(layer->bus, gain).gain * voice_geometry_of(layer, &effective).gain;
}

struct voice_geometry voice_geometry_of(const struct voice *layer,
                                        const struct voice_properties *effective) {
    const struct scene *scene = layer->object.scene;
    return voice_measure(scene->core->mixer, effective, &scene->properties,
                         &scene->listener.properties);
}

float voice_loudness(const struct voice *layer, uint64_t now) {
    if (layer->mix && (uint32_t)now != layer->changed_at) {
        struct voice_reading reading = voice_read(layer->mix);
        if (reading.started && reading.loudness >= 0) return reading.loudness;
    }
    return estimate_loudness(layer);
}

float voice_total_loudness(const struct voice *voice, uint64_t now) {
    float loudness = 0;
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->sound) loudness += voice_loudness(layer, now);
    return loudness;
}

struct stream *voice_stream(const struct voice *layer) {
    return layer->has_source ? sound_stream(layer->sound, layer->cursor) : NULL;
}

float voice_speed(const struct voice *layer) {
    return clampf(layer->properties.speed * bus_inherit(layer->bus, 1).speed, LEAST_SPEED,
                  MOST_SPEED);
}

double voice_seconds(const struct voice *layer) {
    if (!queue_has_applied(&core_of(layer)->queue, layer->sought_in)) return layer->sought_seconds;
    int64_t frame = voice_read(layer->mix).frame;
    return frame < 0 ? layer->sought_seconds : (double)frame / sound_info(layer->sound)->rate;
}

/* Only the mixer knows whom a layer waits for once its `after` has been stopped. */
static bool waits_in_chain(const struct voice *layer) {
    uint64_t after = layer->wait->after;
    return handles_find(&core_of(layer)->handles, after) ||
           (after && voice_read(layer->mix).has_leader && !voice_queue_ahead(layer));
}

bool voice_is_waiting(const struct voice *layer, enum wire_voice_wait *cause) {
    if (!layer->wait || voice_read(layer->mix).started) return false;
    const struct core *core = core_of(layer);
    if (!layer->has_source)
        *cause = WIRE_VOICE_WAIT_SOUND;
    else if (layer->wait->at > core_time(core))
        *cause = WIRE_VOICE_WAIT_AT;
    else if (waits_in_chain(layer))
        *cause = WIRE_VOICE_WAIT_AFTER;
    else if (voice_queue_ahead(layer))
        *cause = WIRE_VOICE_WAIT_QUEUE;
    else if (voice_read(layer->mix).awaits_beat)
        *cause = WIRE_VOICE_WAIT_QUANTIZE;
    else if (layer->wait->delay > 0)
        *cause = WIRE_VOICE_WAIT_DELAY;
    else if (handles_find(&core->handles, layer->wait->sync_with))
        *cause = WIRE_VOICE_WAIT_SYNC_WITH;
    else
        return false;
    return true;
}

bool voice_is_paused(const struct voice *layer) {
    return bus_inherit(layer->bus, 1).paused_by || layer->properties.paused ||
           layer->object.scene->properties.paused;
}
