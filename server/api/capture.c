/* capture.*. */
#include "model/devices/capture.h"

#include "api/call.h"
#include "api/pcm.h"
#include "base/numbers.h"
#include "model/core/core.h"

#define USUAL_LATENCY_SECONDS 0.06

static void answer_open(void *call, struct capture *capture, const struct fault *fault) {
    if (!capture) {
        call_fail(call, fault);
        return;
    }
    call_reply(call, &(struct wire_capture_open_result){.handle = capture->object.handle,
                                                        .device = capture->device,
                                                        .rate = capture->format.rate,
                                                        .channels = capture->format.channels});
}

void api_capture_open(struct call *call, const struct wire_capture_open *params) {
    struct object_terms terms = {call->client, call->scene, params->handle, false};
    struct format format = {params->has.rate ? (int)params->rate : call->core->rate,
                            (int)params->channels};
    struct fault fault;
    double latency = params->has.latency
                         ? params->latency
                         : USUAL_LATENCY_SECONDS + (double)call->core->block / call->core->rate;
    if (capture_open(&terms, params->device, format, params->buffer, latency, answer_open, call,
                     &fault))
        call_defer(call);
    else
        call_fail(call, &fault);
}

static bool read_capture(struct call *call, const struct wire_capture_read *params,
                         struct wire_capture_read_result *result, struct fault *fault) {
    struct capture *capture = capture_find(call->scene, params->handle, fault);
    if (!capture) return false;
    capture_pump(capture);
    size_t frames = ring_readable(&capture->unread);
    if (params->has.frames) frames = MIN(frames, (size_t)params->frames);
    size_t size = frames * capture->unread.item_size;
    void *pcm = wire_arena_alloc(call->arena, MAX(size, 1));
    if (!pcm) return fail_no_memory(fault);
    ring_read(&capture->unread, pcm, frames);
    *result =
        (struct wire_capture_read_result){.pcm = pcm_encode(pcm, size, params->format),
                                          .level = capture_level(capture),
                                          .buffered = (int64_t)ring_readable(&capture->unread),
                                          .dropped = capture->dropped};
    return true;
}

void api_capture_read(struct call *call, const struct wire_capture_read *params) {
    struct wire_capture_read_result result;
    struct fault fault;
    call_answer(call, read_capture(call, params, &result, &fault), &result, &fault);
}

void api_capture_close(struct call *call, const struct wire_capture_close *params) {
    struct fault fault;
    struct capture *capture = capture_find(call->scene, params->handle, &fault);
    if (capture) capture_close(capture);
    call_answer(call, capture, NULL, &fault);
}
