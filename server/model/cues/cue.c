#include "model/cues/cue.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/cues/whereabouts.h"
#include "model/scenes/scene.h"
#include "model/scenes/tempo.h"
#include "model/voices/emitter.h"
#include "model/voices/voice_queue.h"
#include "model/voices/voice_set.h"
#include "model/voices/voice_stealing.h"
#include "protocol/cue_check.h"

#define NEW_RECIPE_FADE 0.05f

struct instance {
    struct voice_watcher watcher;
    struct link link, in_paused;
    struct whereabouts_follower follower;
    struct cue *cue;
    struct voice *voice;
    int layer_count;
    uint64_t seed;                 /* decides its values within the cue's ranges */
    struct voice_modulation baked; /* the cue's part of the voice's properties */
};

static struct instance *instance_at(struct link *link) {
    return CONTAINER_OF(link, struct instance, link);
}

/* cue_layer()'s number of the first layer that has sounds. */
static size_t first_sounding(const struct cue *cue) {
    return !cue->recipe->base.sounds.count;
}

int cue_layer_count(const struct cue *cue) {
    return (int)(cue->recipe->layers.count + 1 - first_sounding(cue));
}

/* ---- Modulation ---- */

static struct voice_modulation draw_ranges(const struct instance *instance, size_t number) {
    const struct wire_cue_layer *layer = cue_layer(instance->cue->recipe, number);
    struct random random = {instance->seed + number};
    float volume = random_between(&random, layer->volume[0], layer->volume[1]);
    float pitch = random_between(&random, layer->pitch[0], layer->pitch[1]);
    return (struct voice_modulation){volume, pitch, 0};
}

static float curve_value(const struct wire_curve *curve, float parameter) {
    const float(*points)[2] = curve->points.items;
    size_t next = 0;
    while (next < curve->points.count && points[next][0] < parameter) next++;
    if (!next) return points[0][1];
    const float *from = points[next - 1];
    if (next == curve->points.count) return from[1];
    return lerpf(from[1], points[next][1], (parameter - from[0]) / (points[next][0] - from[0]));
}

/* What a layer's curves read. */
struct curve_inputs {
    const struct parameters *own;
    const struct emitter *emitter; /* or NULL */
    const struct scene *scene;
    const struct voice *layer;                /* or NULL before it has started, */
    const struct wire_voice_properties *plan; /* and then what it will have */
};

static struct voice_properties placing_of(const struct curve_inputs *inputs) {
    if (inputs->layer) return voice_effective(inputs->layer);
    struct voice_properties planned = voice_properties_from_wire(inputs->plan);
    if (inputs->emitter) planned.pose = inputs->emitter->properties.pose, planned.positional = true;
    return planned;
}

static float read_parameter(const struct curve_inputs *inputs, const char *name) {
    const float *value = parameters_find(inputs->own, name);
    if (!value && inputs->emitter) value = parameters_find(inputs->emitter->parameters, name);
    if (!value) value = parameters_find(inputs->scene->parameters, name);
    if (value || !whereabouts_has(name)) return value ? *value : 0;
    const struct voice_properties placing = placing_of(inputs);
    return whereabouts_read(inputs->scene, &placing, name);
}

static void follow_curves(struct voice_modulation *modulation, const struct wire_cue_layer *layer,
                          const struct curve_inputs *inputs) {
    for (size_t index = 0; index < layer->curves.count; index++) {
        const struct wire_curve *curve = &layer->curves.items[index];
        float value = curve_value(curve, read_parameter(inputs, curve->parameter));
        if (curve->target == WIRE_CURVE_TARGET_VOLUME)
            modulation->volume *= value;
        else if (curve->target == WIRE_CURVE_TARGET_PITCH)
            modulation->pitch *= value;
        else if (value > 0 && (modulation->lowpass == 0 || value < modulation->lowpass))
            modulation->lowpass = value;
    }
}

static struct voice_modulation modulation_of(const struct instance *instance, size_t number,
                                             const struct curve_inputs *inputs) {
    const struct wire_cue *recipe = instance->cue->recipe;
    struct voice_modulation modulation = number ? draw_ranges(instance, number) : VOICE_UNMODULATED;
    /* These two differ only when the cue was defined anew while the voice played. */
    struct voice_modulation now = draw_ranges(instance, 0), baked = instance->baked;
    if (baked.volume > 1e-6f) modulation.volume *= now.volume / baked.volume;
    modulation.pitch *= now.pitch / baked.pitch;
    follow_curves(&modulation, &recipe->base, inputs);
    if (number) follow_curves(&modulation, cue_layer(recipe, number), inputs);
    modulation.volume = fminf(modulation.volume, CUE_MOST_VOLUME * CUE_MOST_VOLUME);
    modulation.pitch = clampf(modulation.pitch, CUE_LEAST_PITCH / CUE_MOST_PITCH,
                              CUE_MOST_PITCH / CUE_LEAST_PITCH);
    return modulation;
}

static struct voice_modulation modulation_with(const struct voice_watcher *watcher,
                                               const struct voice *layer,
                                               const struct parameters *own) {
    const struct instance *instance = CONTAINER_OF(watcher, struct instance, watcher);
    if (instance->layer_count != cue_layer_count(instance->cue)) return layer->modulation;
    return modulation_of(
        instance, first_sounding(instance->cue) + (layer - layer->first_layer),
        &(struct curve_inputs){own, layer->emitter, layer->object.scene, layer, NULL});
}

static void remodulate(struct voice_watcher *watcher, struct voice *voice, float fade) {
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        voice_modulate(layer, modulation_with(watcher, layer, voice->parameters), fade);
}

static bool has_curve_for(const struct cue *cue, struct parameter_change change) {
    for (size_t number = 0; number <= cue->recipe->layers.count; number++) {
        const struct wire_cue_layer *layer = cue_layer(cue->recipe, number);
        for (size_t index = 0; index < layer->curves.count; index++)
            if (parameter_change_names(change, layer->curves.items[index].parameter)) return true;
    }
    return false;
}

static bool reads_whereabouts(const struct cue *cue) {
    for (size_t number = 0; number <= cue->recipe->layers.count; number++) {
        const struct wire_cue_layer *layer = cue_layer(cue->recipe, number);
        for (size_t index = 0; index < layer->curves.count; index++)
            if (whereabouts_has(layer->curves.items[index].parameter)) return true;
    }
    return false;
}

static void follow_scene(struct parameter_reader *reader, struct parameter_change change,
                         float fade) {
    const struct cue *cue = CONTAINER_OF(reader, struct cue, reader);
    if (!has_curve_for(cue, change)) return;
    LIST_EACH(link, &cue->instances) {
        remodulate(&instance_at(link)->watcher, instance_at(link)->voice, fade);
    }
}

/* ---- Instances ---- */

static void follow_pause(struct voice_watcher *watcher, struct voice *voice) {
    struct instance *instance = CONTAINER_OF(watcher, struct instance, watcher);
    const struct voice *layer = voice_sounding_layer(voice);
    list_remove(&instance->in_paused);
    if (layer && layer->properties.paused)
        list_append(&instance->cue->paused_instances, &instance->in_paused);
}

static void adopt(struct cue *cue, struct instance *instance) {
    instance->cue = cue;
    list_append(&cue->instances, &instance->link);
    if (!cue->instance_count++ && has_curve_for(cue, (struct parameter_change){.clears = true}))
        list_append(&instance->voice->object.scene->parameter_readers, &cue->reader.link);
    list_remove(&instance->follower.link);
    if (reads_whereabouts(cue)) whereabouts_follow(&instance->follower, instance->voice);
    follow_pause(&instance->watcher, instance->voice);
}

static void forget(struct voice_watcher *watcher, struct voice *voice) {
    struct instance *instance = CONTAINER_OF(watcher, struct instance, watcher);
    voice->watcher = NULL;
    if (!--instance->cue->instance_count) list_remove(&instance->cue->reader.link);
    list_remove(&instance->link);
    list_remove(&instance->in_paused);
    list_remove(&instance->follower.link);
    free(instance);
}

static int64_t instances_left(const struct cue *cue) {
    int64_t most = cue->recipe->max_instances;
    return most ? most - cue->instance_count : INT64_MAX;
}

/* The instance that a new one is to replace. Among equally quiet ones, the oldest. */
static struct voice *choose_rival(const struct cue *cue, uint64_t now) {
    struct voice *rival = instance_at(cue->instances.next)->voice;
    if (cue->recipe->steal != WIRE_STEAL_QUIETEST) return rival;
    float least = INFINITY;
    LIST_EACH(link, &cue->instances) {
        float loudness = voice_total_loudness(instance_at(link)->voice, now);
        if (loudness < least) least = loudness, rival = instance_at(link)->voice;
    }
    return rival;
}

static bool interrupts_instance(const struct cue *cue, const struct voice_request *request) {
    const struct voice_queue *queue = voice_queue_find(request->terms.scene, request->queue);
    if (!queue || !request->interrupts) return false;
    LIST_EACH(link, &cue->instances) {
        if (voice_queue_of(voice_sounding_layer(instance_at(link)->voice)) == queue) return true;
    }
    return false;
}

/* Steals from `rival`. A cue that was defined anew may be further over its limit, and then loses
 * its oldest too. */
static void steal(struct cue *cue, struct voice *rival, const struct voice *newcomer, uint64_t at,
                  uint64_t now) {
    double quantum = newcomer->wait ? newcomer->wait->quantum : 0;
    while (instances_left(cue) < 0 && voice_may_replace(newcomer, rival, now)) {
        forget(rival->watcher, rival);
        voice_stop_on_beat(rival, END_STOLEN, 0, (struct beat_timing){at, quantum});
        rival = instance_at(cue->instances.next)->voice;
    }
}

bool cue_try_free_instance(struct cue *cue) {
    if (instances_left(cue) > 0) return true;
    if (list_is_empty(&cue->paused_instances)) return false;
    voice_drop(CONTAINER_OF(cue->paused_instances.next, struct instance, in_paused)->voice,
               END_STOLEN);
    return true;
}

/* ---- Playing ---- */

/* The cooldown lies on both sides of the latest play, since that may have been scheduled far
 * ahead. */
bool cue_is_cooling(const struct cue *cue, uint64_t time, int rate) {
    return cue->has_played &&
           llabs((int64_t)(time - cue->played_at)) < llround(cue->recipe->cooldown * rate);
}

static void plan_start(struct voice_layer *planned, const struct wire_voice_start *base,
                       const struct wire_voice_start *own, const struct wire_voice_start *play) {
    struct wire_voice_start all = *base;
    wire_merge(&wire_voice_start_type, &all, own);
    wire_merge(&wire_voice_start_type, &all, play);
    planned->delay = (play->has.delay ? play : base)->delay + (own == base ? 0 : own->delay);
    planned->quantum = quantum_from_wire(&all.quantize);
    planned->offset = all.offset;
    planned->fade_in = all.fade_in;
    planned->fade_curve = all.fade_curve;
}

/* The keys that are for all the layers together. A cue's `interrupt` goes with its queue. */
static void plan_whole_voice(struct voice_request *request, const struct wire_voice_start *base,
                             const struct wire_voice_start *play) {
    if (!play->named.queue && base->has.queue) request->queue = base->queue;
    if (!play->named.interrupt) request->interrupts = base->interrupt && request->queue;
    if (!play->named.progress_events) request->progress_events = base->progress_events;
}

static struct wire_voice_properties plan_properties(const struct instance *instance, size_t number,
                                                    const struct wire_voice_properties *play) {
    const struct wire_cue *recipe = instance->cue->recipe;
    struct wire_voice_properties all = recipe->base.properties;
    wire_merge(&wire_voice_properties_type, &all, &cue_layer(recipe, number)->properties);
    wire_merge(&wire_voice_properties_type, &all, play);
    all.volume = fminf(play->volume * instance->baked.volume, CUE_MOST_VOLUME);
    all.pitch = clampf(play->pitch * instance->baked.pitch, CUE_LEAST_PITCH, CUE_MOST_PITCH);
    all.has.volume = all.named.volume = all.has.pitch = all.named.pitch = true;
    return all;
}

/* A play that is to be refused uses up no choice. */
static void pick_sounds(struct cue *cue, struct voice_layer *layers, bool refused) {
    struct sound **sounds = cue->sounds;
    for (size_t number = first_sounding(cue); number <= cue->recipe->layers.count; number++) {
        const struct wire_cue_layer *layer = cue_layer(cue->recipe, number);
        enum wire_pick pick = layer->has.pick ? layer->pick : cue->recipe->base.pick;
        uint32_t count = (uint32_t)layer->sounds.count;
        layers++->sound =
            sounds[refused ? 0 : picker_next(&cue->pickers[number], pick, count, &cue->random)];
        sounds += count;
    }
}

static struct voice *start_voice(const struct instance *instance, struct voice_request request,
                                 const struct wire_voice_properties *properties,
                                 const struct wire_voice_start *start, struct fault *fault) {
    struct cue *cue = instance->cue;
    struct voice_layer layers[VOICE_MAX_LAYERS];
    struct wire_voice_properties all[VOICE_MAX_LAYERS];
    struct parameters *own;
    if (!parameters_merge(NULL, request.parameters, &own, fault)) return NULL;
    for (int index = 0; index < instance->layer_count; index++) {
        size_t number = first_sounding(cue) + index;
        all[index] = plan_properties(instance, number, properties);
        /* A wrong emitter is voice_start's to report. */
        const struct emitter *emitter =
            all[index].emitter ? emitter_find(request.terms.scene, all[index].emitter, fault)
                               : NULL;
        const struct curve_inputs inputs = {own, emitter, request.terms.scene, NULL, &all[index]};
        layers[index] = (struct voice_layer){
            .properties = &all[index], .modulation = modulation_of(instance, number, &inputs)};
        plan_start(&layers[index], &cue->recipe->base.start, &cue_layer(cue->recipe, number)->start,
                   start);
    }
    free(own);
    pick_sounds(cue, layers, request.refused);
    request.layers = layers;
    request.layer_count = instance->layer_count;
    return voice_start(&request, fault);
}

struct voice *cue_play(struct cue *cue, struct voice_request request,
                       const struct wire_voice_properties *properties,
                       const struct wire_voice_start *start, struct fault *fault) {
    struct core *core = request.terms.scene->core;
    struct instance *instance = malloc(sizeof *instance);
    if (!instance) return (void)fail_no_memory(fault), NULL;
    struct random random = cue->random;
    *instance = (struct instance){.watcher = {forget, follow_pause, remodulate, modulation_with},
                                  .cue = cue,
                                  .layer_count = cue_layer_count(cue),
                                  .seed = ~random_bits(&random)};
    instance->baked = draw_ranges(instance, 0);
    uint64_t now = core_time(core), time = MAX(now, core_at(core, start->at));
    request.refused = cue_is_cooling(cue, time, core->rate);
    request.cue = cue->name;
    plan_whole_voice(&request, &cue->recipe->base.start, start);
    bool is_full = instances_left(cue) <= 0 && !interrupts_instance(cue, &request);
    request.refused |= is_full && cue->recipe->steal == WIRE_STEAL_NONE;
    struct voice *rival = is_full ? choose_rival(cue, now) : NULL;
    request.rival = rival;
    struct voice *voice = instance->voice =
        start_voice(instance, request, properties, start, fault);
    if (!voice || !voice_sounding_layer(voice)) {
        free(instance);
        return voice;
    }
    random_bits(&cue->random);
    voice->watcher = &instance->watcher;
    list_init(&instance->in_paused);
    list_init(&instance->follower.link);
    adopt(cue, instance);
    cue->has_played = true;
    cue->played_at = time;
    if (rival && rival->watcher) steal(cue, rival, voice, start->at, now);
    return voice;
}

/* ---- The cue itself ---- */

/* Under the manual clock, the same calls must make the same choices. */
static uint64_t own_seed(const struct core *core, const char *name) {
    struct random random = {core->manual ? 0 : uv_hrtime()};
    for (; *name; name++) random.state = random_bits(&random) + (uint8_t)*name;
    return random.state;
}

struct cue *cue_create(const struct core *core, const char *name, const struct wire_cue *recipe,
                       struct sound *const *sounds) {
    size_t count = cue_sound_count(recipe);
    struct cue *cue = calloc(1, sizeof *cue + (recipe->layers.count + 1) * sizeof(struct picker));
    struct wire_cue *copy = wire_clone(&wire_cue_type, recipe);
    struct sound **retained = calloc(count, sizeof(struct sound *));
    if (!cue || !copy || !retained) {
        free(cue);
        free(copy);
        free(retained);
        return NULL;
    }
    snprintf(cue->name, sizeof cue->name, "%s", name);
    cue->recipe = copy;
    cue->sounds = retained;
    cue->random.state = recipe->has.seed ? (uint64_t)recipe->seed : own_seed(core, name);
    list_init(&cue->instances);
    list_init(&cue->paused_instances);
    list_init(&cue->reader.link);
    cue->reader.changed = follow_scene;
    for (size_t index = 0; index < count; index++) sound_retain(retained[index] = sounds[index]);
    return cue;
}

void cue_free(struct cue *cue, struct cue *successor) {
    if (!cue) return;
    if (successor) {
        successor->has_played = cue->has_played;
        successor->played_at = cue->played_at;
    }
    LIST_EACH(link, &cue->instances) {
        struct instance *instance = instance_at(link);
        if (!successor) {
            forget(&instance->watcher, instance->voice);
            continue;
        }
        list_remove(link);
        adopt(successor, instance);
        remodulate(&instance->watcher, instance->voice, NEW_RECIPE_FADE);
    }
    for (size_t index = cue_sound_count(cue->recipe); index--;) sound_release(cue->sounds[index]);
    list_remove(&cue->reader.link);
    free(cue->sounds);
    free(cue->recipe);
    free(cue);
}
