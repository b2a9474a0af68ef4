#include "platform/minmax.h"
#include "send.h"
#include "wait.h"

/* The wire has no handle 0. The daemon never gives this one out, so it counts as ended. */
enum { STALE_HANDLE = 1 };

static pinna_params params_of(const pinna_voice *voices, uint32_t count) {
    pinna_params params = {0};
    pinna_params_begin_list(&params, "handles");
    for (uint32_t i = 0; voices && i < count; i++)
        params_handle(&params, NULL, voices[i].id ? voices[i].id : STALE_HANDLE);
    pinna_params_end(&params);
    return params;
}

uint32_t pinna_request_playheads(pinna_client *client, const pinna_voice *voices, uint32_t count) {
    pinna_params params = params_of(voices, count);
    uint32_t number = pinna_request(client, "voice.playheads", &params);
    wire_writer_free(&params.entries);
    return number;
}

uint32_t pinna_reply_playheads(const pinna_reply *details, double *seconds, uint32_t capacity,
                               int64_t *time) {
    const struct wire_value *list = details ? wire_member(details->value, "seconds") : NULL;
    uint32_t count = seconds ? (uint32_t)MIN(wire_count(list), capacity) : 0;
    for (uint32_t i = 0; i < count; i++) seconds[i] = wire_number(wire_item(list, i));
    if (time) *time = pinna_reply_integer(details, "time", 0);
    return count;
}

pinna_status pinna_get_playheads(pinna_client *client, const pinna_voice *voices, uint32_t count,
                                 double *seconds, int64_t *time, double timeout,
                                 pinna_error *error) {
    pinna_params params = params_of(voices, count);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "voice.playheads", &params, &reply, timeout, error);
    pinna_reply_playheads(reply, seconds, count, time);
    pinna_reply_free(reply);
    return status;
}
