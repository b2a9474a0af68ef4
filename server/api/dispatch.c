#include "api/dispatch.h"

#include <assert.h>

#include "api/call_trace.h"
#include "api/request.h"
#include "model/core/client.h"
#include "model/engine.h"

static bool check_call(struct call *call, struct fault *fault) {
    bool is_hello = call->method && call->method->params == &wire_hello_type;
    bool lacks_hello = !call->session->greeted && !is_hello;
    if (lacks_hello) {
        call->session->dismissed = call->client->remote;
        return fail(fault, FAULT_DENIED, "hello must come first");
    }
    if (call->method && call->method->unix_only && call->client->remote)
        return fail(fault, FAULT_DENIED, "only a client on the Unix socket may call it");
    if (call->rejection) {
        *fault = *call->rejection;
        return false;
    }
    if (is_hello) return true;
    call->names_scene = *request_scene_name(call) != 0;
    call->scene = session_scene_of(call, fault);
    return call->scene != NULL;
}

static void run_handler(struct call *call) {
    struct mixer *mixer = call->core->mixer;
    size_t offset = call->method->fade_curve_offset;
    const enum wire_fade_curve *curve = (void *)((char *)call->params + offset);
    if (offset && *curve == WIRE_FADE_CURVE_EQUAL_POWER)
        commands_set_fade_curve(mixer, FADE_EQUAL_POWER);
    api_run_handler(call->method, call, call->params);
    if (offset) commands_set_fade_curve(mixer, FADE_LINEAR);
}

void session_run(struct call *call) {
    struct fault fault;
    call->state = CALL_RUNNING;
    call->inside_handler = true;
    if (check_call(call, &fault)) {
        call->core->group = request_group_name(call);
        run_handler(call);
        call->core->group = NULL;
    } else {
        call_fail(call, &fault);
    }
    call->inside_handler = false;
    assert(call->state != CALL_RUNNING);
    if (call->state == CALL_DEFERRED) monitor_deferred_call(call);
}

static bool is_batch(const struct call *call) {
    return call->method && call->method->params == &wire_batch_type;
}

static void start(struct call *call) {
    struct session *session = call->session;
    /* A response comes before any event about its handle, such as a refused voice's end. */
    bool holds_events = !call->is_notification && (is_batch(call) || request_makes_handle(call));
    scheduled_apply_due(call->core);
    if (holds_events) outbox_hold_events(&session->client->outbox);
    session_run(call);
    if (holds_events) outbox_release_events(&session->client->outbox);
    engine_end_call(session->all->engine);
    if (call->state == CALL_TO_RETRY) return;
    session->unstarted_count--;
    session->progressed = session->unstarted_count > 0;
    if (call->state == CALL_ANSWERED) session_retire(call);
}

/* Two changes to one scene keep their order, though they name no handle. */
static bool shares_noun(const struct call *call, const struct call *earlier) {
    for (size_t i = 0; i < call->part_count; i++)
        if (shares_noun(&call->parts[i], earlier)) return true;
    size_t length = strcspn(earlier->method->name, ".") + 1;
    return call->method && strncmp(call->method->name, earlier->method->name, length) == 0;
}

/* Such a call is about objects that it does not name, so no call may pass it either way. */
static bool frees_group(const struct call *call) {
    for (size_t i = 0; i < call->part_count; i++)
        if (frees_group(&call->parts[i])) return true;
    return call->method && call->method->params == &wire_group_free_type;
}

static bool waits_behind(struct call *call, struct call *earlier) {
    bool has_started = earlier->state == CALL_DEFERRED;
    if (!has_started && (frees_group(call) || frees_group(earlier))) return true;
    if (call->method->after_earlier) return !has_started || earlier->method != call->method;
    if (!has_started && !request_handle_in(earlier->method->params, earlier->params) &&
        shares_noun(call, earlier))
        return true;
    /* A batch lands in one block, so all that it uses must have loaded first. */
    return (!has_started || call->parts) && requests_share_a_handle(earlier, call);
}

static bool must_wait(struct call *call) {
    struct session *session = call->session;
    if (call->rejection) return false;
    if (session->unstarted_count == 1 && !call->method->after_earlier && !call->parts) return false;
    for (struct link *link = call->link.previous; link != &session->calls; link = link->previous)
        if (waits_behind(call, CONTAINER_OF(link, struct call, link))) return true;
    return false;
}

bool session_can_take_call(const struct session *session) {
    const struct wire_limits *limits = &session->all->engine->core.settings->limits;
    return !session->blocker && !session->dismissed &&
           session->open_count < (size_t)limits->waiting_calls &&
           session->open_bytes < (size_t)limits->message_bytes && !session_is_backed_up(session);
}

void session_take_call(struct session *session, struct call *call) {
    session_add_call(session, call);
    if (!must_wait(call)) start(call);
}

void session_resume(struct session *session) {
    bool order_changed = session->progressed;
    session->progressed = false;
    if (!session->unstarted_count) return;
    /* A handler may answer other open calls, but never frees one that has yet to start. */
    struct call *current = NULL;
    for (struct link *link = session->calls.next;; link = link->next) {
        struct call *next = link == &session->calls ? NULL : CONTAINER_OF(link, struct call, link);
        if (next && next->state == CALL_DEFERRED) continue;
        if (current && session_is_backed_up(session)) {
            session->progressed = true; /* so that the rest are looked at again */
            return;
        }
        if (current && (current->state == CALL_TO_RETRY ||
                        ((order_changed || session->progressed) && !must_wait(current))))
            start(current);
        if (!next) break;
        current = next;
    }
}
