/* voice.*. */
#include "model/voices/voice.h"

#include <inttypes.h>

#include "api/call.h"
#include "dsp/stream.h"
#include "model/explain.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/scenes/tempo.h"
#include "model/voices/emitter.h"
#include "model/voices/staged_voice.h"
#include "model/voices/stop_all.h"
#include "model/voices/voice_queue.h"
#include "model/voices/voice_set.h"
#include "model/voices/voice_start.h"

static struct sound *find_sound(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, NULL, fault);
    struct sound *sound = object ? sound_from_object(object) : NULL;
    if (object && !sound)
        fault_format(fault, FAULT_INVALID, "handle %" PRIu64 " is of kind %s, which cannot play",
                     handle, object->class->name);
    if (!sound) fault_prefix(fault, "sound");
    return sound;
}

static struct beat_timing timing_of(int64_t at, const struct wire_quantum *quantize) {
    return (struct beat_timing){(uint64_t)at, quantum_from_wire(quantize)};
}

void api_voice_play(struct call *call, const struct wire_voice_play *params) {
    struct fault fault;
    const struct voice_layer layer = {
        .sound = find_sound(call->scene, params->sound, &fault),
        .sound_handle = params->sound,
        .properties = &params->properties,
        .modulation = VOICE_UNMODULATED,
        .quantum = quantum_from_wire(&params->start.quantize),
        .delay = params->start.delay,
        .offset = params->start.offset,
        .fade_in = params->start.fade_in,
        .fade_curve = params->start.fade_curve,
    };
    struct voice_request request = voice_request_from(&params->start, call->client, call->scene);
    request.layers = &layer;
    request.layer_count = 1;
    const struct voice *voice = layer.sound ? voice_start(&request, &fault) : NULL;
    if (voice)
        call_reply(call, &(struct wire_voice_play_result){.handle = voice->object.handle});
    else
        call_fail(call, &fault);
}

void api_voice_set(struct call *call, const struct wire_voice_set *params) {
    struct fault fault;
    struct voice *voice = voice_find(call->scene, params->handle, &fault);
    const struct voice_change change = {.properties = &params->properties,
                                        .parameters = PARAMETER_CHANGE(params),
                                        .fade = params->fade,
                                        .timing = timing_of(params->at, &params->quantize)};
    call_answer(call, voice && voice_set(voice, &change, &fault), NULL, &fault);
}

/* Describes a voice by its first sounding layer; but the voice has started, and is audible, if any
 * layer has or is. */
static struct wire_voice_report describe(const struct voice *layer) {
    const struct voice *voice = layer->first_layer;
    struct voice_names names = voice_names(voice);
    struct wire_voice_report report = {
        .handle = voice->object.handle,
        .state = voice_is_paused(layer) ? WIRE_VOICE_STATE_PAUSED : WIRE_VOICE_STATE_PLAYING,
        .seconds = voice_seconds(layer),
        .started = voice_read(layer->mix).started,
        .buffered = voice_stream(layer) ? stream_buffered(voice_stream(layer)) : 0,
        .sound = layer->sound_handle,
        .tag = names.tag,
        .cue = names.cue,
        .file = names.file,
        .name = names.best,
        .properties = voice_report(layer),
        .has = {.sound = layer->sound_handle != 0,
                .tag = names.tag,
                .cue = names.cue,
                .file = names.file,
                .name = names.best},
    };
    PARAMETERS_REPORT(&report, voice->parameters);
    report.has.queue = voice_queue_of(layer);
    if (report.has.queue) report.queue = voice_queue_of(layer)->name;
    report.has.waits_for = voice_is_waiting(layer, &report.waits_for);
    for (; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        report.audible |= voice_read(layer->mix).audible;
        report.started |= voice_read(layer->mix).started;
    }
    report.has.waits_for &= !report.started;
    return report;
}

static void reply_stopped(struct call *call) {
    struct wire_writer writer = {0};
    wire_put_map(&writer, 1);
    wire_put_text(&writer, "state");
    wire_put_text(&writer, wire_voice_state_names[WIRE_VOICE_STATE_STOPPED]);
    call_reply_written(call, &writer);
}

void api_voice_get(struct call *call, const struct wire_voice_get *params) {
    struct fault fault;
    struct voice *voice = voice_find(call->scene, params->handle, &fault);
    const struct voice *layer = voice_sounding_layer(voice);
    if (layer)
        call_reply(call, &(struct wire_voice_get_result){describe(layer)});
    else if (voice || fault.code == FAULT_STALE_HANDLE)
        reply_stopped(call);
    else
        call_fail(call, &fault);
}

void api_voice_list(struct call *call, const struct wire_voice_list *params) {
    (void)params;
    struct wire_voice_report *voices =
        call_allocate(call, list_length(&call->scene->voices) * sizeof *voices);
    if (!voices) return;
    size_t count = 0;
    LIST_EACH(link, &call->scene->voices) {
        const struct voice *layer = CONTAINER_OF(link, struct voice, in_scene);
        if (layer == voice_sounding_layer(layer->first_layer)) voices[count++] = describe(layer);
    }
    call_reply(call, &(struct wire_voice_list_result){.voices = {voices, count}});
}

void api_voice_explain(struct call *call, const struct wire_voice_explain *params) {
    struct fault fault;
    struct voice *voice = voice_find(call->scene, params->handle, &fault);
    if (voice && !voice_sounding_layer(voice))
        fault_format(&fault, FAULT_STALE_HANDLE, "voice %" PRIu64 " has ended", params->handle);
    if (!voice_sounding_layer(voice)) {
        call_fail(call, &fault);
        return;
    }
    const char *name = voice_names(voice).best;
    struct explanation explanation;
    voice_explain(voice, &explanation);
    struct wire_stage stages[EXPLAIN_MAX_STAGES];
    for (size_t i = 0; i < explanation.stage_count; i++)
        stages[i] =
            (struct wire_stage){.name = explanation.stages[i].name, .db = explanation.stages[i].db};
    call_reply(call, &(struct wire_voice_explain_result){
                         .stages = {stages, explanation.stage_count},
                         .text = explanation.text,
                         .name = name,
                         .has.name = name != NULL,
                     });
}

void api_voice_seek(struct call *call, const struct wire_voice_seek *params) {
    struct fault fault;
    struct voice *voice = voice_find(call->scene, params->handle, &fault);
    bool done = voice && voice_seek(voice, params->seconds,
                                    timing_of(params->at, &params->quantize), &fault);
    call_answer(call, done, NULL, &fault);
}

void api_voice_stop(struct call *call, const struct wire_voice_stop *params) {
    struct fault fault;
    struct voice *voice = voice_find(call->scene, params->handle, &fault);
    struct beat_timing timing = timing_of(params->at, &params->quantize);
    bool allowed = voice && voice_check_timing(voice, timing, &fault);
    if (allowed) voice_stop_on_beat(voice, END_STOPPED, params->fade, timing);
    call_answer(call, allowed, NULL, &fault);
}

void api_voice_stop_all(struct call *call, const struct wire_voice_stop_all *params) {
    struct fault fault;
    struct voice_filter filter = {.tag = params->tag,
                                  .queue = params->has.queue ? params->queue : NULL};
    bool done = (!params->has.bus || (filter.bus = bus_find(call->scene, params->bus, &fault))) &&
                (!params->has.emitter ||
                 (filter.emitter = emitter_find(call->scene, params->emitter, &fault))) &&
                voices_stop_all(call->scene, &filter, params->fade, (uint64_t)params->at, &fault);
    call_answer(call, done, NULL, &fault);
}
