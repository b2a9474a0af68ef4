/* batch: its parts run back to back, with no other client's call between them. */

#include "api/dispatch.h"
#include "api/request.h"
#include "model/core/core.h"
#include "platform/clocks.h"

enum { PARTS_BETWEEN_CLOCKS = 16 };

static double cpu_seconds(void) {
    return (double)os_thread_time_ns() * 1e-9;
}

struct cost {
    double started;
    size_t answer_bytes;
};

/* Time is no limit under the manual clock, where the same calls must have the same effect. */
static bool may_go_on(const struct core *core, const struct cost *cost, size_t index,
                      struct fault *fault) {
    const struct wire_limits *limits = &core->settings->limits;
    if (cost->answer_bytes > (size_t)limits->unread_response_bytes)
        return fail(fault, FAULT_LIMIT, "its batch is over the limit unread_response_bytes");
    return core->manual || (index + 1) % PARTS_BETWEEN_CLOCKS ||
           cpu_seconds() - cost->started < limits->batch_seconds ||
           fail(fault, FAULT_LIMIT, "its batch is over the limit batch_seconds (%g)",
                limits->batch_seconds);
}

/* A listing takes more memory to build than to send. So a query gets an arena of its own, which is
 * freed with its answer and not with the whole batch. */
static void run_part(struct call *part) {
    bool is_query = !part->rejection && part->method->result && !request_makes_handle(part);
    struct wire_arena *shared = part->arena, *own = is_query ? wire_arena_create() : NULL;
    if (own) part->arena = own;
    session_run(part);
    if (!own) return;
    if (part->state != CALL_ANSWERED) {
        wire_arena_adopt(shared, own);
        return;
    }
    wire_arena_free(own);
    part->arena = shared;
}

void api_batch(struct call *call, const struct wire_batch *params) {
    struct cost cost = {.started = cpu_seconds()};
    struct fault fault;
    bool allowed = true;
    call_defer(call);
    call->unanswered_parts = call->part_count + 1; /* one more, so that it cannot end half-way */
    core_begin_batch(call->core, params->has.at, (uint64_t)params->at);
    for (size_t i = 0; i < call->part_count; i++) {
        struct call *part = &call->parts[i];
        allowed = allowed && may_go_on(call->core, &cost, i, &fault);
        if (!allowed) part->rejection = &fault;
        run_part(part);
        part->rejection = NULL;
        cost.answer_bytes += part->message.size;
    }
    core_end_batch(call->core);
    call->held_answer_bytes = cost.answer_bytes;
    call->session->held_answer_bytes += cost.answer_bytes;
    call_part_answered(call);
}
