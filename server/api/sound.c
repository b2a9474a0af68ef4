/* sound.*. */
#include <math.h>

#include "api/call.h"
#include "api/pcm.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/object.h"
#include "model/scenes/scene.h"
#include "model/sounds/sound_markers.h"
#include "model/sounds/sound_save.h"
#include "model/sounds/upload.h"

_Static_assert((int)WIRE_AMBISONIC_AMBIX == (int)AMBISONIC_AMBIX &&
                   (int)WIRE_AMBISONIC_FUMA == (int)AMBISONIC_FUMA,
               "the decoders number the conventions as the schema does");

static struct wire_sound_info describe(const struct sound *sound) {
    const struct sound_info *info = sound_info(sound);
    double rate = info->rate;
    return (struct wire_sound_info){.handle = sound_handle(sound),
                                    .frames = sound_frames(sound),
                                    .rate = info->rate,
                                    .channels = info->channels,
                                    .duration = (double)sound_frames(sound) / rate,
                                    .loop_start = (double)info->loop_start / rate,
                                    .loop_end = (double)info->loop_end / rate,
                                    .kind = (enum wire_sound_kind)info->kind,
                                    .stream = info->kind == SOUND_STREAMED,
                                    .sound_field = info->is_field,
                                    .bytes = sound_bytes(sound),
                                    .path = sound_path(sound),
                                    .has.path = sound_path(sound)};
}

static bool gives_pcm(const struct wire_sound_load *params) {
    return params->has.pcm || (params->has.upload && (params->has.rate || params->has.channels));
}

static bool check_origin(const struct wire_sound_load *params, struct fault *fault) {
    if (params->has.path + params->has.data + params->has.pcm + params->has.upload +
            params->has.tone !=
        1)
        return fail(fault, FAULT_INVALID,
                    "give exactly one of path, data, pcm and tone, or an upload");
    if (params->has.seconds && !params->has.tone)
        return fail(fault, FAULT_INVALID, "seconds is only for a tone");
    if (gives_pcm(params) && !(params->has.rate && params->has.channels))
        return fail(fault, FAULT_INVALID, "pcm needs %s", params->has.rate ? "channels" : "rate");
    if ((params->has.path || params->has.data) && (params->has.rate || params->has.channels))
        return fail(fault, FAULT_INVALID, "%s is only for pcm and tone: a file says its own",
                    params->has.rate ? "rate" : "channels");
    if (params->format != WIRE_PCM_FORMAT_FLOAT32 && !gives_pcm(params))
        return fail(fault, FAULT_INVALID, "format is only for pcm");
    if (params->ambisonic && params->has.tone)
        return fail(fault, FAULT_INVALID, "a tone cannot be ambisonic");
    if (params->ambisonic && gives_pcm(params) && params->channels != FIELD_CHANNELS)
        return fail(fault, FAULT_INVALID,
                    "ambisonic pcm is of the first order, so channels must be 4");
    if ((params->byte_offset || params->has.byte_length) && !params->has.path)
        return fail(fault, FAULT_INVALID, "%s is only for a path",
                    params->byte_offset ? "byte_offset" : "byte_length");
    return true;
}

static struct sound *make_tone(const struct call *call, const struct wire_sound_load *params,
                               struct fault *fault) {
    struct sound_recipe recipe = {.rate = params->has.rate ? (int)params->rate : call->core->rate,
                                  .channels = params->has.channels ? (int)params->channels : 1,
                                  .tone = params->tone};
    recipe.frames = llround(params->seconds * recipe.rate);
    if (params->tone < recipe.rate / 2.0) return sound_make(call->client, &recipe, fault);
    fault_format(fault, FAULT_INVALID, "tone must be below half the rate, %g Hz, got %g",
                 recipe.rate / 2.0, params->tone);
    return NULL;
}

static struct sound *make_from_pcm(const struct call *call, const struct wire_sound_load *params,
                                   struct upload *upload, struct fault *fault) {
    struct sound_recipe recipe = {.rate = (int)params->rate,
                                  .channels = (int)params->channels,
                                  .ambisonic = (enum ambisonic)params->ambisonic,
                                  .is_int16 = params->format == WIRE_PCM_FORMAT_INT16,
                                  .adopts_pcm = upload};
    size_t size = upload ? (size_t)upload->size : params->pcm.size;
    if (!pcm_count_frames(size, params->format, recipe.channels, &recipe.frames, fault))
        return NULL;
    recipe.pcm = upload ? upload_take(upload) : params->pcm.data;
    return sound_make(call->client, &recipe, fault);
}

static struct sound *create(const struct call *call, const struct wire_sound_load *params,
                            struct fault *fault) {
    if (!check_origin(params, fault)) return NULL;
    if (params->has.tone) return make_tone(call, params, fault);
    struct upload *upload =
        params->has.upload ? upload_find(call->scene, params->upload, fault) : NULL;
    if (params->has.upload && !(upload && upload_check_complete(upload, fault))) return NULL;
    if (gives_pcm(params)) return make_from_pcm(call, params, upload, fault);
    const struct sound_options options = {.streamed = params->stream,
                                          .ambisonic = (enum ambisonic)params->ambisonic,
                                          .byte_offset = params->byte_offset,
                                          .byte_length = params->byte_length};
    if (params->has.path) return sound_load_path(call->client, params->path, &options, fault);
    if (!upload)
        return sound_load_data(call->client, params->data.data, params->data.size, &options, fault);
    size_t size = (size_t)upload->size;
    return sound_adopt_data(call->client, upload_take(upload), size, &options, fault);
}

static struct sound *create_with_markers(const struct call *call,
                                         const struct wire_sound_load *params,
                                         struct fault *fault) {
    size_t count = params->markers.count;
    struct marker *markers = count ? wire_arena_alloc(call->arena, count * sizeof *markers) : NULL;
    if (count && !markers) return (void)fail_no_memory(fault), NULL;
    for (size_t i = 0; i < count; i++)
        markers[i] =
            (struct marker){params->markers.items[i].seconds, params->markers.items[i].name, false};
    struct sound *sound = create(call, params, fault);
    if (!sound || sound_give_markers(sound, markers, count, fault)) return sound;
    sound_release(sound);
    return NULL;
}

struct pending_load {
    struct sound_waiter waiter;
    struct call *call;
};

static void answer_load(struct call *call, const struct sound *sound) {
    if (sound_state(sound) == SOUND_FAILED)
        call_fail(call, sound_fault(sound));
    else if (!sound_handle(sound))
        call_refuse(call, FAULT_STALE_HANDLE, "the sound was freed as it loaded");
    else
        call_reply(call, &(struct wire_sound_load_result){.sound = describe(sound)});
}

static void on_loaded(struct sound_waiter *waiter, struct sound *sound) {
    answer_load(CONTAINER_OF(waiter, struct pending_load, waiter)->call, sound);
}

void api_sound_load(struct call *call, const struct wire_sound_load *params) {
    struct fault fault;
    struct object_terms terms = {call->client, call->scene, params->handle, params->detach};
    struct pending_load *pending = wire_arena_alloc(call->arena, sizeof *pending);
    if (!pending) (void)fail_no_memory(&fault);
    struct sound *sound = pending ? create_with_markers(call, params, &fault) : NULL;
    if (!sound || !sound_give_handle(sound, &terms, &fault)) {
        call_fail(call, &fault);
    } else if (sound_state(sound) == SOUND_LOADING) {
        *pending = (struct pending_load){{.settled = on_loaded}, call};
        sound_wait(sound, &pending->waiter);
        call_defer(call);
    } else {
        answer_load(call, sound);
    }
}

/* NULL once it has failed the call, or put it off until the sound has loaded. */
static struct sound *find_ready(struct call *call, uint64_t handle) {
    struct fault fault;
    struct sound *sound = sound_find(call->scene, handle, &fault);
    if (!sound)
        call_fail(call, &fault);
    else if (sound_state(sound) == SOUND_LOADING)
        call_retry_later(call);
    else
        return sound;
    return NULL;
}

void api_sound_get(struct call *call, const struct wire_sound_get *params) {
    const struct sound *sound = find_ready(call, params->handle);
    if (!sound) return;
    struct wire_marker *markers =
        call_allocate(call, sound_markers(sound)->count * sizeof *markers);
    if (!markers) return;
    size_t count = sound_report_markers(sound, false, markers);
    call_reply(call, &(struct wire_sound_get_result){.sound = describe(sound),
                                                     .markers = {markers, count}});
}

/* Gives the count, and fills `out` unless it is NULL. */
static size_t describe_all(const struct scene *scene, struct wire_sound_info *out) {
    size_t count = 0;
    LIST_EACH(link, &scene->objects) {
        struct object *object = CONTAINER_OF(link, struct object, in_scene);
        const struct sound *sound =
            object->class == &sound_class ? sound_from_object(object) : NULL;
        if (!sound || sound_state(sound) != SOUND_READY) continue;
        if (out) out[count] = describe(sound);
        count++;
    }
    return count;
}

void api_sound_list(struct call *call, const struct wire_sound_list *params) {
    (void)params;
    size_t count = describe_all(call->scene, NULL);
    struct wire_sound_info *sounds = call_allocate(call, count * sizeof *sounds);
    if (!sounds) return;
    describe_all(call->scene, sounds);
    call_reply(call, &(struct wire_sound_list_result){.sounds = {sounds, count}});
}

static void on_saved(void *call, const struct fault *fault) {
    call_answer(call, !fault, NULL, fault);
}

void api_sound_save(struct call *call, const struct wire_sound_save *params) {
    struct fault fault;
    struct sound *sound = find_ready(call, params->handle);
    if (!sound) return;
    if (sound_save(sound, call->client, params->path, params->overwrite, on_saved, call, &fault))
        call_defer(call);
    else
        call_fail(call, &fault);
}

void api_sound_free(struct call *call, const struct wire_sound_free *params) {
    struct sound *sound = find_ready(call, params->handle);
    if (!sound) return;
    sound_free_handle(sound);
    call_reply(call, NULL);
}
