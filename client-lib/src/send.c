#include "send.h"

#include "connection.h"
#include "leases.h"
#include "upload.h"

enum { MESSAGE_OVERHEAD = 64 }; /* more than a message's header and a leased handle */

/* One call that does not wait. */
struct sending {
    const char *method;
    const pinna_params *params;
    bool is_setting;
    unsigned creates; /* the handles that it takes */
    const struct wire_bytes *upload;
    pinna_params *load;     /* with `upload`: `params`, to which it adds */
    struct request request; /* a notification if it has no answer */
};

pinna_params params_about(uint64_t handle) {
    pinna_params params = {.is_about_nothing = !handle};
    pinna_params_integer(&params, "handle", (int64_t)handle);
    return params;
}

pinna_params params_named(const char *name) {
    pinna_params params = {0};
    pinna_params_text(&params, "name", name);
    return params;
}

pinna_status send_check(const pinna_client *client, const char *method, const pinna_params *params,
                        pinna_error *error) {
    if (!client_is_up(client))
        return error_set(error, PINNA_DISCONNECTED, "%s", client->connection.failure.message);
    pinna_status status = params_check(params, method, error);
    if (status != PINNA_OK) return status;
    if (params->entries.size + strlen(method) + MESSAGE_OVERHEAD <= client->message_bytes)
        return PINNA_OK;
    return error_set(error, PINNA_LIMIT, "%s: %zu bytes are over the limit message_bytes, %zu",
                     method, params->entries.size, client->message_bytes);
}

static bool has_room(const pinna_client *client, unsigned creates) {
    return !outgoing_is_full(&client->outgoing) && client->leases.count >= creates;
}

static pinna_status buffer_call(pinna_client *client, struct sending *call, pinna_error *error) {
    /* A full buffer may only mean that the game has not flushed, so flush before refusing. */
    if (client_is_up(client) && !has_room(client, call->creates) && !client->outgoing.is_behind)
        connection_service(client, true);
    pinna_status status = send_check(client, call->method, call->params, error);
    if (status != PINNA_OK) return status;
    if (!has_room(client, call->creates)) {
        if (!call->creates && !call->request.answer &&
            held_add(&client->outgoing.held, call->method, call->params))
            return PINNA_OK;
        return error_set(error, PINNA_BUSY, "%s: the daemon is behind, so new calls are dropped",
                         call->method);
    }
    client->has_reported_busy = false;
    if (!call->is_setting) outgoing_write_moves(&client->outgoing, false);
    if (call->upload)
        return upload_buffer(client, *call->upload, call->load, &call->request)
                   ? PINNA_OK
                   : error_set(error, PINNA_LIMIT, "%s: out of memory", call->method);
    uint64_t leased = call->creates ? leases_take(&client->leases) : 0;
    if (leased) call->request.handle = leased;
    if (call->request.answer) {
        struct request *added =
            client_request(client, call->method, call->params, &call->request, leased);
        if (added) call->request.id = added->id;
        if (added) return PINNA_OK;
    } else if (outgoing_add(&client->outgoing, 0, call->method, call->params, leased)) {
        return PINNA_OK;
    }
    return error_set(error, PINNA_LIMIT, "%s: out of memory", call->method);
}

/* Queues an error event. A disconnection has its own event, and a run of PINNA_BUSY gets one. */
static void report(pinna_client *client, const pinna_error *error) {
    if (error->code == PINNA_DISCONNECTED) return;
    if (error->code == PINNA_BUSY && client->has_reported_busy) return;
    if (error->code == PINNA_BUSY) client->has_reported_busy = true;
    events_add_own(&client->events, (struct event_label){.name = "error"}, error);
    client->needs_wake = true;
}

void send_report(pinna_client *client, const pinna_error *error) {
    client_lock(client);
    report(client, error);
    client_unlock(client);
}

static pinna_status send_now(pinna_client *client, struct sending *call) {
    if (!client) return PINNA_DISCONNECTED;
    if (call->params->is_about_nothing) return PINNA_STALE_HANDLE;
    pinna_error error;
    client_lock(client);
    pinna_status status = buffer_call(client, call, &error);
    if (status != PINNA_OK) report(client, &error);
    client_unlock(client);
    return status;
}

static pinna_status send_and_free(pinna_client *client, struct sending *call,
                                  pinna_params *params) {
    call->params = params;
    pinna_status status = send_now(client, call);
    wire_writer_free(&params->entries);
    return status;
}

pinna_status send_call(pinna_client *client, const char *method, pinna_params *params) {
    return send_and_free(client, &(struct sending){.method = method}, params);
}

pinna_status send_about(pinna_client *client, const char *method, uint64_t handle) {
    pinna_params params = params_about(handle);
    return send_call(client, method, &params);
}

pinna_status send_setting(pinna_client *client, const char *method, pinna_params *params) {
    return send_and_free(client, &(struct sending){.method = method, .is_setting = true}, params);
}

uint64_t send_creation(pinna_client *client, const char *method, pinna_params *params,
                       request_answer *answer) {
    struct sending call = {.method = method, .creates = 1, .request.answer = answer};
    return send_and_free(client, &call, params) == PINNA_OK ? call.request.handle : 0;
}

uint64_t send_upload(pinna_client *client, struct wire_bytes bytes, pinna_params *params,
                     request_answer *answer) {
    struct sending call = {.method = "sound.load",
                           .creates = 2,
                           .upload = &bytes,
                           .load = params,
                           .request = {answer, .count = 1}};
    return send_and_free(client, &call, params) == PINNA_OK ? call.request.handle : 0;
}

pinna_status send_question(pinna_client *client, const char *method, pinna_params *params,
                           struct request request) {
    return send_and_free(client, &(struct sending){.method = method, .request = request}, params);
}

static const pinna_params no_params;

pinna_status pinna_notify(pinna_client *client, const char *method, const pinna_params *params) {
    return send_now(client,
                    &(struct sending){.method = method, .params = params ? params : &no_params});
}

static void answer_as_event(pinna_client *client, const struct request *request,
                            struct wire_bytes result, const pinna_error *error) {
    struct event_label label = {.name = "reply", .count = request->id};
    if (error)
        events_add_own(&client->events, label, error);
    else
        events_add(&client->events, label, result);
}

uint32_t pinna_request(pinna_client *client, const char *method, const pinna_params *params) {
    struct sending call = {.method = method,
                           .params = params ? params : &no_params,
                           .request.answer = answer_as_event};
    return send_now(client, &call) == PINNA_OK ? call.request.id : 0;
}

uint64_t pinna_take_handle(pinna_client *client) {
    if (!client) return 0;
    client_lock(client);
    if (!client->leases.count) connection_service(client, true);
    uint64_t handle = client_is_up(client) ? leases_take(&client->leases) : 0;
    client_unlock(client);
    return handle;
}
