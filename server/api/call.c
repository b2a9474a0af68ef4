#include "api/call.h"

#include <stdarg.h>
#include <stdio.h>

#include "api/call_trace.h"
#include "api/request.h"
#include "api/session.h"
#include "base/numbers.h"
#include "model/core/client.h"
#include "model/voices/chain.h"
#include "model/voices/voice_start.h"
#include "protocol/codec.h"

/* Writes all of the answer that comes before its error, and says where the rest goes: NULL if
 * nobody will read it. */
static struct wire_writer *begin_answer(struct call *call) {
    if (!call->client || call->is_notification) return NULL;
    if (call->batch) {
        wire_put_array(&call->message, 2);
        return &call->message;
    }
    struct wire_writer *out = &call->client->outbox.queued;
    if (out->failed) return NULL;
    wire_put_array(out, 4);
    wire_put_int(out, WIRE_RESPONSE);
    wire_put_value(out, call->id);
    return out;
}

static void reply_with_parts(struct call *batch) {
    struct wire_writer result = {0};
    wire_put_map(&result, 1);
    wire_put_text(&result, "results");
    wire_put_array(&result, batch->part_count);
    for (size_t i = 0; i < batch->part_count; i++) {
        const struct wire_writer *answer = &batch->parts[i].message;
        wire_put_raw(&result, answer->data, answer->size);
        result.failed |= answer->failed;
    }
    call_reply_written(batch, &result);
}

void call_part_answered(struct call *batch) {
    if (--batch->unanswered_parts == 0) reply_with_parts(batch);
}

static void finish(struct call *call) {
    call->state = CALL_ANSWERED;
    if (!call->failed) monitor_call(call);
    if (call->batch)
        call_part_answered(call->batch);
    else if (!call->inside_handler)
        session_retire(call);
}

/* Either `type` and `value`, or else `written`, is the result. */
static void reply(struct call *call, const struct wire_type *type, const void *value,
                  struct wire_bytes written) {
    size_t start = call->client && !call->batch ? call->client->outbox.queued.size : 0;
    struct wire_writer *out = begin_answer(call);
    if (out) {
        wire_put_nil(out);
        if (type)
            wire_encode(out, type, value);
        else
            wire_put_raw(out, written.data, written.size);
    }
    if (out && out->failed) {
        wire_writer_rewind(out, start);
        call_refuse(call, FAULT_LIMIT, "out of memory for the response");
        return;
    }
    if (type && request_makes_handle(call)) call->made_handle = request_handle_in(type, value);
    finish(call);
}

void call_reply_as(struct call *call, const struct wire_type *type, const void *result) {
    reply(call, result ? type : NULL, result, wire_bytes_of("\x80")); /* else the empty map */
}

void call_reply(struct call *call, const void *result) {
    call_reply_as(call, call->method->result, result);
}

void call_reply_written(struct call *call, struct wire_writer *result) {
    if (result->failed)
        call_refuse(call, FAULT_LIMIT, "out of memory for the response");
    else
        reply(call, NULL, NULL, (struct wire_bytes){result->data, result->size});
    wire_writer_free(result);
}

static void send_error_event(struct call *call, const struct fault *fault) {
    struct wire_bytes name = wire_data(call->raw_method);
    const struct wire_value *handle = wire_member(call->raw_params, "handle");
    char method[WIRE_KEY_SIZE] = "";
    memcpy(method, name.data, MIN(name.size, sizeof method - 1));
    struct wire_error_event event = {.method = method,
                                     .handle = (uint64_t)wire_integer(handle),
                                     .code = fault_code_name(fault->code),
                                     .message = fault->message,
                                     .has = {.method = true, .handle = wire_integer(handle) > 0}};
    outbox_event(&call->client->outbox, &wire_error_event_type, &event);
    monitor_error(call, &event);
}

/* A client that used a lease in a play may be waiting for the voice's end, so that lease ends as a
 * failed voice. The parameters are read as they came, since they may not have passed their
 * check. */
static void return_leases(struct call *call, const struct wire_method *method,
                          const struct wire_value *params) {
    if (!method) return;
    if (method->params == &wire_batch_type) {
        const struct wire_value *calls = wire_member(params, "calls");
        for (size_t i = 0; i < wire_count(calls); i++) {
            const struct wire_value *pair = wire_item(calls, i);
            return_leases(call, wire_find_method(wire_data(wire_item(pair, 0)), NULL),
                          wire_item(pair, 1));
        }
    }
    uint64_t lease = (uint64_t)wire_integer(wire_member(params, "handle"));
    if (!method_makes_handle(method) || !client_has_lease(call->client, lease)) return;
    const struct wire_field *tag_field = wire_find_field(method->params, wire_bytes_of("tag"));
    struct scene *scene = call->inside_handler && call->scene ? call->scene : call->client->scene;
    if (tag_field && scene) {
        const struct wire_value *tag = wire_member(params, "tag");
        bool has_tag = wire_kind(tag) == WIRE_STR && wire_data(tag).size <= tag_field->type->count;
        chain_remember(scene, lease, (uint64_t)wire_integer(wire_member(params, "after")));
        voice_fail_lease(call->client, scene, lease,
                         has_tag ? wire_arena_text(call->arena, wire_data(tag)) : NULL);
    }
    client_void_lease(call->client, lease);
}

void call_fail(struct call *call, const struct fault *fault) {
    bool parts_have_run = call->state == CALL_DEFERRED && call->parts;
    if (call->client && !parts_have_run) return_leases(call, call->method, call->raw_params);
    struct fault named = *fault;
    if (call->method) fault_prefix(&named, "%s", call->method->name);
    struct wire_writer *out = begin_answer(call);
    if (out) {
        wire_put_map(out, 2);
        wire_put_text(out, "code");
        wire_put_text(out, fault_code_name(named.code));
        wire_put_text(out, "message");
        wire_put_clean_text(out, named.message);
        wire_put_nil(out);
    }
    if (call->client && call->is_notification && named.code != FAULT_STALE_HANDLE)
        send_error_event(call, &named);
    call->failed = true;
    finish(call);
}

void call_refuse(struct call *call, enum fault_code code, const char *format, ...) {
    struct fault fault = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
    call_fail(call, &fault);
}

void *call_allocate(struct call *call, size_t size) {
    void *memory = wire_arena_alloc(call->arena, size ? size : 1);
    if (!memory) call_refuse(call, FAULT_LIMIT, "out of memory");
    return memory;
}

void call_answer(struct call *call, bool succeeded, const void *result, const struct fault *fault) {
    if (succeeded)
        call_reply(call, result);
    else
        call_fail(call, fault);
}

void call_defer(struct call *call) {
    call->state = CALL_DEFERRED;
}

void call_retry_later(struct call *call) {
    if (call->batch)
        call_refuse(call, FAULT_INVALID, "it would have to wait, and a batch cannot");
    else
        call->state = CALL_TO_RETRY;
}
