#include "model/voices/voice_start.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/scene.h"
#include "model/scenes/tempo.h"
#include "model/voices/chain.h"
#include "model/voices/staged_voice.h"
#include "model/voices/voice_end.h"
#include "model/voices/voice_pool.h"
#include "model/voices/voice_progress.h"
#include "model/voices/voice_queue.h"
#include "model/voices/voice_sends.h"
#include "model/voices/voice_stealing.h"

static const char *file_name(const struct sound *sound) {
    const char *name = sound_path(sound);
    for (const char *slash; name && (slash = strpbrk(name, "/\\"));) name = slash + 1;
    return name;
}

/* All the layers and the names lie in one block. */
static struct voice *allocate(struct scene *scene, int layer_count, struct voice_names names) {
    const char *origin = names.cue ? names.cue : names.file;
    size_t tag_size = names.tag ? strlen(names.tag) + 1 : 0;
    size_t origin_size = origin ? strlen(origin) + 1 : 0;
    struct voice *layers = calloc(1, (size_t)layer_count * sizeof *layers + tag_size + origin_size);
    if (!layers) return NULL;
    for (struct voice *layer = layers; layer; layer = layer->next_layer) {
        layer->object.scene = scene;
        layer->first_layer = layers;
        layer->next_layer = layer + 1 < layers + layer_count ? layer + 1 : NULL;
        list_init(&layer->in_scene);
        list_init(&layer->in_bus);
        list_init(&layer->in_emitter);
    }
    list_init(&layers->in_slots);
    char *text = (char *)(layers + layer_count);
    if (names.tag) memcpy(text, names.tag, tag_size);
    if (origin) memcpy(text + tag_size, origin, origin_size);
    layers->has_tag = names.tag != NULL;
    if (origin) layers->origin = names.cue ? VOICE_OF_CUE : VOICE_OF_FILE;
    return layers;
}

static bool give_handle(struct voice *voice, const struct object_terms *terms,
                        struct fault *fault) {
    if (!object_add(&voice->object, &voice_class, terms, fault)) return false;
    voice->starter = client_reference_take(terms->client);
    return true;
}

void voice_fail_lease(struct client *client, struct scene *scene, uint64_t lease, const char *tag) {
    if (!client || !client_has_lease(client, lease)) return;
    struct voice *voice = allocate(scene, 1, (struct voice_names){.tag = tag});
    struct fault fault;
    if (voice && give_handle(voice, &(struct object_terms){client, scene, lease, false}, &fault))
        voice_end_later(voice, END_FAILED);
    else
        free(voice);
}

/* ---- Sources ---- */

static void follow_loop_direction(struct voice *layer) {
    const struct voice_properties *given = &layer->properties;
    if (!given->loop || given->loop_start >= 0 || given->loop_end >= 0) return;
    struct sound *named = layer->sound;
    layer->sound = sound_for_looping(named);
    sound_retain(layer->sound);
    sound_release(named);
}

static bool open_source(struct voice *layer, struct client *payer, struct fault *fault) {
    if (sound_state(layer->sound) == SOUND_FAILED) {
        *fault = *sound_fault(layer->sound);
        return false;
    }
    follow_loop_direction(layer);
    int64_t start = llround(layer->sought_seconds * sound_info(layer->sound)->rate);
    layer->has_source = sound_cursor_open(&layer->cursor, layer->sound, payer, start, fault);
    return layer->has_source;
}

static struct voice_source describe_source(const struct voice *layer) {
    const struct sound_info *info = sound_info(layer->sound);
    return (struct voice_source){
        .samples = sound_samples(layer->sound),
        .stream = voice_stream(layer),
        .rate = info->rate,
        .channels = info->channels,
        .speakers = info->speakers,
        .is_field = info->is_field,
        .loop_start = info->loop_start,
        .loop_end = info->loop_end,
    };
}

static bool give_source(struct voice *layer, struct fault *fault) {
    if (!open_source(layer, voice_starter(layer->first_layer), fault)) return false;
    struct voice_source source = describe_source(layer);
    return (command_give_source(layer->mix, &source) && voice_follow_progress(layer)) ||
           fail_no_memory(fault);
}

static void sound_settled(struct sound_waiter *waiter, struct sound *sound) {
    struct voice *layer = CONTAINER_OF(waiter, struct voice_wait, for_sound)->layer;
    struct voice *voice = layer->first_layer;
    struct fault fault;
    if (list_is_empty(&voice->in_slots) || give_source(layer, &fault)) return;
    voice_drop(voice, END_FAILED);
    if (sound_state(sound) == SOUND_FAILED) return; /* the load has said why */
    const struct wire_error_event event = {
        .method = "voice.play",
        .handle = voice->object.handle,
        .code = fault_code_name(fault.code),
        .message = fault.message,
        .has = {.method = true, .handle = true},
    };
    scene_send_event(voice->object.scene, voice_starter(voice), &wire_error_event_type, &event);
}

/* ---- Starting ---- */

static double seconds_left(const struct voice *layer) {
    if (layer->properties.loop || !layer->has_source) return INFINITY;
    const struct sound_info *info = sound_info(layer->sound);
    double length = (double)info->frames / info->rate;
    return (length - voice_seconds(layer)) / voice_modulated(layer).pitch / voice_speed(layer);
}

/* The audio half to wait for: of the layers of that voice, the one with the most left to play. */
static struct mix_voice *last_to_end(const struct voice *voice) {
    const struct voice *last = NULL;
    for (const struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix && (!last || seconds_left(layer) > seconds_left(last))) last = layer;
    return last ? last->mix : NULL;
}

/* As in `struct voice_start`. */
struct predecessors {
    struct mix_voice *after, *or_after;
};

static bool find_predecessor(const struct voice_request *request, struct predecessors *found,
                             struct fault *fault) {
    if (!request->after) return true;
    struct voice *voice = voice_find(request->terms.scene, request->after, fault);
    if (!voice && fault->code != FAULT_STALE_HANDLE) return fault_prefix(fault, "after"), false;
    found->after = last_to_end(voice);
    found->or_after = last_to_end(chain_find_ahead(request->terms.scene, request->after));
    return true;
}

static bool check_sync(const struct voice_request *request, struct fault *fault) {
    if (!request->sync_with || voice_find(request->terms.scene, request->sync_with, fault) ||
        fault->code == FAULT_STALE_HANDLE)
        return true;
    return fault_prefix(fault, "sync_with"), false;
}

/* The audio half whose playhead voice.get shows for the voice to sync with, or NULL. */
static struct mix_voice *find_sync_leader(const struct voice *layer) {
    if (!layer->wait || !layer->wait->sync_with) return NULL;
    const struct voice *leader = voice_sounding_layer(
        voice_find(layer->object.scene, layer->wait->sync_with, &(struct fault){0}));
    return leader && leader->first_layer != layer->first_layer ? leader->mix : NULL;
}

static bool prepare_wait(struct voice *layer, const struct voice_request *request,
                         const struct voice_layer *wanted, struct fault *fault) {
    uint64_t at = core_at(request->terms.scene->core, request->at);
    bool is_loading = sound_state(layer->sound) == SOUND_LOADING;
    if (wanted->quantum != 0 && !tempo_check_quantize(layer->bus, at, fault)) return false;
    if (request->sync_with && !is_loading && sound_info(layer->sound)->kind == SOUND_FEED)
        return fail(fault, FAULT_UNSUPPORTED, "sync_with: a voice that plays a feed cannot seek");
    if (!at && !request->after && !request->sync_with && wanted->quantum == 0 && !wanted->delay &&
        !is_loading && !request->queue)
        return true;
    layer->wait = malloc(sizeof *layer->wait);
    if (!layer->wait) return fail_no_memory(fault);
    *layer->wait = (struct voice_wait){.layer = layer,
                                       .at = at,
                                       .after = request->after,
                                       .sync_with = request->sync_with,
                                       .quantum = wanted->quantum,
                                       .delay = wanted->delay,
                                       .for_sound.settled = sound_settled};
    list_init(&layer->wait->for_sound.link);
    return true;
}

static bool prepare_layers(struct voice *voice, const struct voice_request *request,
                           struct fault *fault) {
    const struct voice_layer *wanted = request->layers;
    for (struct voice *layer = voice; layer; layer = layer->next_layer, wanted++) {
        struct staged_voice staged;
        if (!voice_stage(&staged, wanted->properties, request->terms.scene, wanted->sound, fault))
            return false;
        voice_commit(layer, &staged);
        layer->sound = wanted->sound;
        sound_retain(layer->sound);
        layer->sound_handle = wanted->sound_handle;
        layer->modulation = wanted->modulation;
        layer->sought_seconds = wanted->offset;
        layer->has_envelope = wanted->fade_in > 0;
        if (!prepare_wait(layer, request, wanted, fault)) return false;
    }
    return true;
}

static bool open_sources(struct voice *voice, struct client *payer, struct fault *fault) {
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (sound_state(layer->sound) != SOUND_LOADING && !open_source(layer, payer, fault))
            return false;
    return true;
}

static bool play_layer(struct voice *layer, const struct voice_request *request,
                       struct predecessors after) {
    const struct voice_layer *wanted = &request->layers[layer - layer->first_layer];
    struct scene *scene = layer->object.scene;
    if (request->queue && !voice_queue_join(layer, request->queue)) return false;
    const struct voice_queue *queue = voice_queue_of(layer);
    bool loading = sound_state(layer->sound) == SOUND_LOADING;
    struct voice_source source = loading ? (struct voice_source){0} : describe_source(layer);
    struct voice_properties modulated = voice_modulated(layer);
    const struct voice_start start = {
        .owner = layer,
        .source = loading ? NULL : &source,
        .after = after.after,
        .or_after = after.or_after,
        .awaits_stream = loading && sound_info(layer->sound)->kind == SOUND_STREAMED,
        .at = layer->wait ? layer->wait->at : AT_ONCE,
        .quantum = wanted->quantum,
        .queue = queue ? queue->mix : NULL,
        .turn = queue ? queue->turns : 0,
        .sync_with = find_sync_leader(layer),
        .delay = wanted->delay,
        .offset = wanted->offset,
        .fade_in = wanted->fade_in,
        .fades_in_by_power =
            wanted->fade_in > 0 && wanted->fade_curve == WIRE_FADE_CURVE_EQUAL_POWER,
    };
    layer->mix = command_play(scene->mix, &modulated, &start);
    if (!layer->mix) return false;

    list_append(&scene->voices, &layer->in_scene);
    scene->voice_pool->count++;
    layer->sought_in = queue_open_list(&scene->core->queue);
    voice_pose_changed(layer);
    if (loading) sound_wait(layer->sound, &layer->wait->for_sound);
    if (!voice_sends_tell(layer, wanted->properties, 0, (struct beat_timing){0})) return false;
    voice_sends_keep(layer, wanted->properties);
    return loading || voice_follow_progress(layer);
}

static void empty_unplayed_layers(struct voice *voice) {
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (!layer->mix) voice_empty_layer(layer);
}

/* On failure the voice is on its way to ending as "failed". */
static bool play_layers(struct voice *voice, const struct voice_request *request,
                        struct predecessors after) {
    struct voice *layer = voice;
    while (layer && play_layer(layer, request, after)) layer = layer->next_layer;
    if (voice->mix) voice_take_slot(voice);
    if (!layer) return true;

    empty_unplayed_layers(voice);
    voice->unannounced = !request->terms.lease;
    if (voice->mix)
        voice_drop(voice, END_FAILED);
    else
        voice_end_later(voice, END_FAILED);
    return false;
}

struct voice_request voice_request_from(const struct wire_voice_start *start, struct client *client,
                                        struct scene *scene) {
    return (struct voice_request){
        .terms = {client, scene, start->handle, start->detach},
        .at = (uint64_t)start->at,
        .after = start->after,
        .sync_with = start->sync_with,
        .tag = start->tag,
        .queue = start->has.queue ? start->queue : NULL,
        .interrupts = start->interrupt,
        .progress_events = start->progress_events,
        .parameters = PARAMETER_CHANGE(start),
    };
}

static bool check_queue(const struct voice_request *request, struct fault *fault) {
    if (request->queue && !*request->queue) return fail(fault, FAULT_INVALID, "queue is empty");
    if (!request->interrupts) return true;
    if (!request->queue) return fail(fault, FAULT_INVALID, "interrupt needs a queue");
    return scene_may_schedule(request->terms.scene, request->at, 0, fault);
}

/* A voice that interrupts another at once takes that one's slot, and steals none. */
static bool find_slot(const struct voice_request *request, const struct voice *voice, uint64_t now,
                      struct voice **victim) {
    struct scene *scene = request->terms.scene;
    const struct voice_queue *queue = voice_queue_find(scene, request->queue);
    if (request->interrupts && queue && core_at(scene->core, request->at) <= now &&
        voice_queue_holds_slot(queue))
        return heap_reserve(&scene->slots.ranking, 1);
    return voice_slots_find(&scene->slots, voice, now, victim);
}

struct voice *voice_start(const struct voice_request *request, struct fault *fault) {
    struct scene *scene = request->terms.scene;
    struct voice *surplus = NULL;
    const struct voice_names names = {
        .tag = request->tag, .cue = request->cue, .file = file_name(request->layers->sound)};
    struct voice *voice = allocate(scene, request->layer_count, names), *victim = NULL;
    struct predecessors after = {0};
    bool good = (voice || fail_no_memory(fault)) && prepare_layers(voice, request, fault) &&
                check_sync(request, fault) && check_queue(request, fault) &&
                parameters_merge(NULL, request->parameters, &voice->parameters, fault) &&
                find_predecessor(request, &after, fault);
    uint64_t now = core_time(scene->core);
    bool has_slot = good && !request->refused &&
                    (!request->rival || voice_may_replace(voice, request->rival, now)) &&
                    find_slot(request, voice, now, &victim);
    if (has_slot)
        good = voice_pool_find_space(scene, request->layer_count, &surplus, fault) &&
               open_sources(voice, request->terms.client, fault);
    if (!good || !give_handle(voice, &request->terms, fault)) {
        empty_unplayed_layers(voice);
        if (voice) free(voice->parameters);
        free(voice);
        return NULL;
    }

    chain_remember(scene, voice->object.handle, request->after);
    voice->automatic = request->automatic;
    voice->progress_events = request->progress_events;
    if (!has_slot) {
        empty_unplayed_layers(voice);
        voice_end_later(voice, END_REFUSED);
        return voice;
    }
    if (!play_layers(voice, request, after)) return (void)fail_no_memory(fault), NULL;
    if (request->interrupts) voice_queue_interrupt(voice, request->at);
    if (victim) voice_drop(victim, END_STOLEN);
    if (surplus) voice_drop(surplus, END_STOLEN);
    return voice;
}
