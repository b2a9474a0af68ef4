/* voice.playheads. */
#include "api/call.h"
#include "model/core/core.h"
#include "model/voices/voice.h"

#define ENDED (-1.0)

void api_voice_playheads(struct call *call, const struct wire_voice_playheads *params) {
    struct fault fault;
    size_t count = params->handles.count;
    double *seconds = call_allocate(call, count * sizeof *seconds);
    if (!seconds) return;
    for (size_t i = 0; i < count; i++) {
        struct voice *voice = voice_find(call->scene, params->handles.items[i], &fault);
        if (!voice && fault.code != FAULT_STALE_HANDLE) {
            call_refuse(call, fault.code, "handles[%zu]: %s", i, fault.message);
            return;
        }
        const struct voice *layer = voice_sounding_layer(voice);
        seconds[i] = layer ? voice_seconds(layer) : ENDED;
    }
    call_reply(call, &(struct wire_voice_playheads_result){.time = (int64_t)core_time(call->core),
                                                           .seconds = {seconds, count}});
}
