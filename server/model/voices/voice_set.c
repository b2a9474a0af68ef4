#include "model/voices/voice_set.h"

#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/voices/emitter.h"
#include "model/voices/staged_voice.h"
#include "model/voices/voice_sends.h"
#include "protocol/codec.h"
#include <stdlib.h>

static struct core *core_of(const struct voice *layer) {
    return layer->object.scene->core;
}

static void note_change(struct voice *layer) {
    uint64_t now = core_time(core_of(layer));
    layer->changed_at = (uint32_t)now;
    voice_rerank(layer->first_layer, now);
}

/* Tells the mixer the `changed` part of what the layer now holds. */
static bool tell_mixer(struct voice *layer, property_mask changed, float fade, uint64_t at) {
    if (!changed) return true;
    struct voice_properties modulated = voice_modulated(layer);
    if (!command_set_voice(layer->mix, &modulated, changed, fade, at)) return false;
    if (changed & VOICE_VOLUME) layer->fades = fade > 0 || at != AT_ONCE;
    note_change(layer);
    return true;
}

static struct wire_voice_properties
merge(const struct voice *layer, const struct wire_voice_properties *change, bool is_later) {
    struct wire_voice_properties merged = voice_report(layer);
    if (is_later) scheduled_overlay(core_of(layer), &voice_change_class, layer, &merged);
    wire_merge(&wire_voice_properties_type, &merged, change);
    return merged;
}

static bool stage_change(struct staged_voice *staged, const struct voice *layer,
                         const struct wire_voice_properties *change, bool is_later,
                         struct fault *fault) {
    struct wire_voice_properties merged = merge(layer, change, is_later);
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

/* What follows for the whole voice once a layer has taken the keys that `change` names. */
static void follow_change(struct voice *voice, const struct wire_voice_properties *change,
                          float fade) {
    if (change->named.priority) {
        voice->properties.priority = (int32_t)change->priority;
        voice_rerank(voice, core_time(core_of(voice)));
    }
    if (change->named.paused && voice->watcher)
        voice->watcher->pause_changed(voice->watcher, voice);
    if (change->named.emitter) voice_notify_parameters(voice, fade);
}

#define MODULATED (VOICE_VOLUME | VOICE_PITCH | VOICE_LOWPASS)

static property_mask differences(struct voice_modulation a, struct voice_modulation b) {
    return (a.volume != b.volume) * VOICE_VOLUME | (a.pitch != b.pitch) * VOICE_PITCH |
           (a.lowpass != b.lowpass) * VOICE_LOWPASS;
}

static struct voice_modulation modulation_with(const struct voice *layer,
                                               const struct parameters *own) {
    const struct voice_watcher *watcher = layer->first_layer->watcher;
    return watcher ? watcher->modulation_with(watcher, layer, own) : layer->modulation;
}

static struct voice_modulation products_of(const struct voice_properties *modulated) {
    return (struct voice_modulation){modulated->volume, modulated->pitch, modulated->lowpass};
}

/* The note of a scheduled change that has parameters, or is for a voice that follows some. */
struct plan {
    property_mask sent;               /* of MODULATED */
    struct voice_modulation products; /* the values that were sent */
    struct parameter_change parameters;
    struct parameter items[];
};

static struct plan *make_plan(struct parameter_change parameters, property_mask sent,
                              const struct voice_properties *modulated) {
    struct plan *plan = malloc(sizeof *plan + parameters.count * sizeof *plan->items);
    if (!plan) return NULL;
    *plan = (struct plan){sent & MODULATED, products_of(modulated), parameters};
    if (parameters.count)
        memcpy(plan->items, parameters.items, parameters.count * sizeof *plan->items);
    plan->parameters.items = plan->items;
    return plan;
}

/* The mixer has taken values that were worked out at the time of the call. If other calls have made
 * them wrong since, it is told again. That undoes the layer's later changes that it has also taken
 * by now, so those are repeated too. */
static void follow_plan(struct voice *layer, const struct plan *plan, float fade) {
    struct voice *voice = layer->first_layer;
    struct parameters *parameters;
    if (parameters_merge(voice->parameters, plan->parameters, &parameters, &(struct fault){0}))
        parameters_replace(&voice->parameters, parameters);
    struct voice_modulation old = layer->modulation;
    layer->modulation = modulation_with(layer, voice->parameters);
    layer->fades |= (plan->sent & VOICE_VOLUME) != 0;
    const struct voice_properties modulated = voice_modulated(layer);
    uint32_t now = (uint32_t)core_time(core_of(layer)) + 1;
    property_mask wrong = layer->corrected_at == now
                              ? MODULATED
                              : differences(products_of(&modulated), plan->products);
    wrong = (wrong & plan->sent) | (differences(old, layer->modulation) & ~plan->sent);
    if (wrong) layer->corrected_at = now;
    tell_mixer(layer, wrong, fade, AT_ONCE);
}

static void apply_scheduled(void *target, const void *given) {
    struct voice *layer = target;
    const struct wire_voice_properties *values = given;
    const struct scene *scene = layer->object.scene;
    struct staged_voice staged = {layer->properties, layer->bus, layer->emitter};
    staged.properties.pose = voice_pose(layer);
    property_mask changed = voice_properties_named(values), resent = changed & VOICE_BUS;
    /* A voice that leaves its emitter takes the pose that came with the change. */
    if (values->named.emitter && !values->emitter)
        changed |= VOICE_POSITION | VOICE_VELOCITY | VOICE_DIRECTION;
    const struct voice_properties wanted = voice_properties_from_wire(values);
    voice_properties_copy(&staged.properties, &wanted, changed);
    if (values->named.use_geometry) staged.properties.use_geometry = values->use_geometry;

    /* The bus or the emitter may have been freed since the call, so the mixer is told again. */
    struct bus *bus = values->has.bus ? bus_find(scene, values->bus, NULL) : NULL;
    if (values->named.bus && (bus || !values->has.bus)) staged.bus = bus;
    if (values->named.emitter) {
        staged.emitter = emitter_find(scene, values->emitter, &(struct fault){0});
        if (values->emitter && !staged.emitter) resent |= VOICE_EMITTER;
    }
    voice_commit(layer, &staged);
    voice_pose_changed(layer);
    if (values->named.sends) voice_sends_keep(layer, values);
    layer->fades |= values->named.volume;
    tell_mixer(layer, resent, 0, AT_ONCE);
    const struct scheduled_change *change = scheduled_current(core_of(layer));
    if (change->note) follow_plan(layer, change->note, change->fade);
    note_change(layer);
    follow_change(layer->first_layer, values, 0);
}

const struct change_class voice_change_class = {"voice.set", &wire_voice_properties_type,
                                                apply_scheduled};

static bool send_scheduled(const struct voice *layer, struct scheduled_change *change,
                           const struct voice_properties *properties, property_mask changed,
                           double quantum) {
    if (quantum == 0)
        return command_set_voice(layer->mix, properties, changed, change->fade, change->at);
    struct command_receipt *receipt = scheduled_await_beat(core_of(layer), change, quantum);
    if (!receipt) return false;
    if (command_set_voice_on_beat(layer->mix, properties, changed, change->fade,
                                  (struct beat_timing){change->at, quantum}, receipt))
        return true;
    receipt->returned(receipt, UINT64_MAX);
    return false;
}

/* `parameters` are the voice's own as they would be after the change. */
static bool schedule_layer(struct voice *layer, const struct staged_voice *staged,
                           const struct voice_change *change, const struct parameters *parameters,
                           uint64_t at) {
    struct voice planned = {.object.scene = layer->object.scene,
                            .properties = staged->properties,
                            .modulation = modulation_with(layer, parameters)};
    struct voice_properties modulated = voice_modulated(&planned);
    modulated.bus = staged->bus ? staged->bus->mix : NULL;
    modulated.emitter = staged->emitter ? staged->emitter->mix : NULL;
    property_mask changed = voice_properties_named(change->properties) |
                            differences(planned.modulation, layer->modulation);
    const struct wire_voice_properties values = merge(layer, change->properties, true);
    struct scheduled_change *scheduled = scheduled_add(
        core_of(layer), &voice_change_class, layer, &values, change->properties, change->fade, at);
    bool needs_plan = layer->first_layer->watcher || parameters != layer->first_layer->parameters ||
                      change->parameters.clears;
    if (scheduled && needs_plan)
        scheduled->note = make_plan(change->parameters, changed, &modulated);
    if (scheduled && (scheduled->note || !needs_plan) &&
        send_scheduled(layer, scheduled, &modulated, changed, change->timing.quantum))
        return true;
    scheduled_remove(core_of(layer), scheduled);
    return false;
}

bool voice_set(struct voice *voice, const struct voice_change *change, struct fault *fault) {
    if (!voice_check_timing(voice, change->timing, fault)) return false;
    struct staged_voice staged[VOICE_MAX_LAYERS];
    struct voice *layers[VOICE_MAX_LAYERS];
    int count = 0;
    uint64_t at = core_at(core_of(voice), change->timing.at);
    bool is_later = change->timing.quantum != 0 || scheduled_is_later(core_of(voice), at);
    bool good = true;
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        if (!stage_change(&staged[count], layer, change->properties, is_later, fault)) return false;
        layers[count++] = layer;
    }
    struct parameters *parameters;
    if (!parameters_merge(voice->parameters, change->parameters, &parameters, fault)) return false;

    property_mask changed = voice_properties_named(change->properties);
    for (int i = 0; good && i < count; i++)
        good = is_later ? schedule_layer(layers[i], &staged[i], change, parameters, at)
                        : change_layer(layers[i], &staged[i], changed, change->fade, at);
    for (int i = 0; good && change->properties->named.sends && i < count; i++) {
        good = voice_sends_tell(layers[i], change->properties, change->fade,
                                (struct beat_timing){at, change->timing.quantum});
        if (good && !is_later) voice_sends_keep(layers[i], change->properties);
    }
    if (!good || is_later) {
        parameters_discard(parameters, voice->parameters);
        return good || fail_no_memory(fault);
    }
    if (parameters_replace(&voice->parameters, parameters))
        voice_notify_parameters(voice, change->fade);
    follow_change(voice, change->properties, change->fade);
    return true;
}

bool voice_modulate(struct voice *layer, struct voice_modulation modulation, float fade) {
    struct voice_modulation old = layer->modulation;
    if (!layer->mix) return true;
    property_mask changed = differences(modulation, old);
    layer->modulation = modulation;
    if (tell_mixer(layer, changed, fade, core_at(core_of(layer), AT_ONCE))) return true;
    layer->modulation = old;
    return false;
}

static bool is_feed(const struct sound *sound) {
    return sound_state(sound) == SOUND_READY && sound_info(sound)->kind == SOUND_FEED;
}

bool voice_seek(struct voice *voice, double seconds, struct beat_timing timing,
                struct fault *fault) {
    struct core *core = core_of(voice);
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix && is_feed(layer->sound))
            return fail(fault, FAULT_UNSUPPORTED, "a voice that plays a feed cannot seek");
    if (!voice_check_timing(voice, timing, fault)) return false;

    timing.at = core_at(core, timing.at);
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        if (timing.quantum != 0 ? !command_seek_on_beat(layer->mix, seconds, timing)
                                : !command_seek(layer->mix, seconds, timing.at))
            return fail_no_memory(fault);
        if (timing.quantum != 0 || timing.at > core_time(core)) continue;
        layer->sought_seconds = seconds;
        layer->sought_in = queue_open_list(&core->queue);
    }
    return true;
}
