/* record.*. */
#include "api/call.h"
#include "api/pcm.h"
#include "model/devices/recording.h"

static void answer_start(void *call, const struct recording *recording, const struct fault *fault) {
    if (!recording) {
        call_fail(call, fault);
        return;
    }
    const struct file_description *description = &recording->recorder.description;
    call_reply(call, &(struct wire_record_start_result){.handle = recording->object.handle,
                                                        .rate = description->rate,
                                                        .channels = description->channels});
}

void api_record_start(struct call *call, const struct wire_record_start *params) {
    struct recording_request request = {.terms = {call->client, call->scene, params->handle, false},
                                        .path = params->path,
                                        .scene_only = params->source.has.mix &&
                                                      params->source.mix == WIRE_RECORD_MIX_SCENE,
                                        .overwrite = params->overwrite,
                                        .max_seconds = params->max_seconds};
    struct fault fault;
    if (params->source.has.capture) {
        request.capture = capture_find(call->scene, params->source.capture, &fault);
        if (!request.capture) {
            call_fail(call, &fault);
            return;
        }
    }
    call_defer(call);
    if (!recording_start(&request, (struct recording_waiter){answer_start, call}, &fault))
        call_fail(call, &fault);
}

void api_record_get(struct call *call, const struct wire_record_get *params) {
    struct wire_record_get_result result = {0};
    struct fault fault;
    const struct recording *recording = recording_find(call->scene, params->handle, &fault);
    if (recording) {
        result.frames = recording->frames;
        result.level = recording->level;
        result.ended = recording->ended;
    }
    call_answer(call, recording, &result, &fault);
}

static void answer_stop(void *call, const struct recording *recording, const struct fault *fault) {
    if (!recording) {
        call_fail(call, fault);
        return;
    }
    const struct wire_record_stop *params = ((const struct call *)call)->params;
    const struct recorder *recorder = &recording->recorder;
    struct wire_record_stop_result result = {.frames = recording->frames,
                                             .rate = recorder->description.rate,
                                             .channels = recorder->description.channels,
                                             .has.pcm = recorder->in_memory};
    if (recorder->in_memory)
        result.pcm = pcm_encode((float *)recorder->ring.items,
                                recorder->ring.item_size * recorder->frames, params->format);
    call_reply(call, &result);
}

void api_record_stop(struct call *call, const struct wire_record_stop *params) {
    struct fault fault;
    struct recording *recording = recording_find(call->scene, params->handle, &fault);
    call_defer(call);
    if (!recording ||
        !recording_stop(recording, (struct recording_waiter){answer_stop, call}, &fault))
        call_fail(call, &fault);
}
