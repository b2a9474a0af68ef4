#include "api/request.h"

#include <stdlib.h>

#include "protocol/codec.h"

static const struct fault no_memory = {FAULT_LIMIT, "out of memory"};

static void reject(struct call *call, const struct fault *fault) {
    struct fault *copy = wire_arena_alloc(call->arena, sizeof *copy);
    if (copy) *copy = *fault;
    call->rejection = copy ? copy : &no_memory;
}

static bool find_method(struct call *call, struct fault *fault) {
    call->method = wire_find_method(wire_data(call->raw_method), fault);
    return call->method != NULL;
}

static bool decode_params(struct call *call, struct fault *fault) {
    const struct wire_type *type = call->method->params;
    enum wire_kind kind = wire_kind(call->raw_params);
    if (kind == WIRE_NIL)
        call->raw_params = wire_parse(call->arena, "\x80", 1, fault);
    else if (kind != WIRE_MAP && (kind != WIRE_ARRAY || wire_count(call->raw_params)))
        return fail(fault, FAULT_INVALID, "the parameters must be one map");
    void *params = wire_arena_alloc(call->arena, type->size);
    if (!params || !call->raw_params) return fail_no_memory(fault);
    if (!wire_decode(type, call->raw_params, params, call->arena, fault)) return false;
    call->params = params;
    return true;
}

static bool parse_part(struct call *part, const struct wire_value *pair, struct fault *fault) {
    part->raw_method = wire_item(pair, 0);
    part->raw_params = wire_item(pair, 1);
    if (wire_kind(pair) != WIRE_ARRAY || wire_count(pair) > 2 ||
        wire_kind(part->raw_method) != WIRE_STR)
        return fail(fault, FAULT_INVALID, "batch: each of calls must be [method, params]");
    if (!find_method(part, fault)) return false;
    if (part->method->slow) return fail(fault, FAULT_INVALID, "it is not allowed in a batch");
    if (!decode_params(part, fault)) return false;
    if (!*request_scene_name(part))
        memcpy(request_scene_name(part), request_scene_name(part->batch), WIRE_KEY_SIZE);
    return true;
}

static bool parse_parts(struct call *call, const struct wire_limits *limits, struct fault *fault) {
    const struct wire_batch *batch = call->params;
    if (batch->calls.count > (size_t)limits->batch_calls)
        return fail(fault, FAULT_LIMIT, "%zu calls are over the limit batch_calls (%lld)",
                    batch->calls.count, (long long)limits->batch_calls);
    call->parts = wire_arena_alloc(call->arena, batch->calls.count * sizeof *call->parts);
    if (!call->parts) return fail_no_memory(fault);
    call->part_count = batch->calls.count;
    for (size_t i = 0; i < call->part_count; i++) {
        struct call *part = &call->parts[i];
        *part = (struct call){
            .batch = call, .arena = call->arena, .is_notification = call->is_notification};
        if (!parse_part(part, batch->calls.items[i], fault)) reject(part, fault);
    }
    return true;
}

static bool parse_call(struct call *call, const struct wire_value *arguments,
                       const struct wire_limits *limits, struct fault *fault) {
    if (!find_method(call, fault)) return false;
    bool is_list = wire_kind(arguments) == WIRE_ARRAY;
    if (is_list ? wire_count(arguments) > 1
                : wire_kind(arguments) != WIRE_MAP || wire_count(arguments))
        return fail(fault, FAULT_INVALID, "the parameters must be one map, in an array");
    call->raw_params = wire_item(arguments, 0);
    if (!decode_params(call, fault)) return false;
    return call->method->params != &wire_batch_type || parse_parts(call, limits, fault);
}

static bool is_whole(const struct wire_value *value) {
    return wire_kind(value) == WIRE_INT ||
           (wire_kind(value) == WIRE_FLOAT && wire_number(value) == (double)wire_integer(value));
}

static bool parse_envelope(struct call *call, const struct wire_limits *limits,
                           struct fault *fault) {
    const struct wire_value *root =
        wire_parse(call->arena, call->message.data, call->message.size, fault);
    if (!root) return false;
    size_t count = wire_kind(root) == WIRE_ARRAY ? wire_count(root) : 0;
    int64_t kind = is_whole(wire_item(root, 0)) ? wire_integer(wire_item(root, 0)) : -1;
    call->is_notification = kind == WIRE_NOTIFICATION && count == 3;
    call->id = call->is_notification ? NULL : wire_item(root, 1);
    call->raw_method = wire_item(root, count - 2);
    bool is_request = kind == WIRE_REQUEST && count == 4 && is_whole(call->id);
    bool is_named =
        wire_kind(call->raw_method) == WIRE_STR || wire_kind(call->raw_method) == WIRE_BIN;
    if (!(is_request || call->is_notification) || !is_named)
        return fail(fault, FAULT_INVALID,
                    "a message must be [0, id, method, [params]] or [2, method, [params]]");
    if (!parse_call(call, wire_item(root, count - 1), limits, fault)) reject(call, fault);
    return true;
}

struct call *request_parse(struct wire_writer *message, const struct wire_limits *limits,
                           struct fault *fault) {
    struct wire_arena *arena = message->failed ? NULL : wire_arena_create();
    struct call *call = arena ? wire_arena_alloc(arena, sizeof *call) : NULL;
    if (!call) {
        wire_arena_free(arena);
        wire_writer_free(message);
        *fault = no_memory;
        return NULL;
    }
    call->arena = arena;
    call->message = *message;
    *message = (struct wire_writer){0};
    list_init(&call->link);
    if (parse_envelope(call, limits, fault)) return call;
    request_free(call);
    return NULL;
}

void request_free(struct call *call) {
    for (size_t i = 0; i < call->part_count; i++) wire_writer_free(&call->parts[i].message);
    wire_writer_free(&call->message);
    wire_arena_free(call->arena);
}

char *request_scene_name(const struct call *call) {
    return (char *)call->params + call->method->scene_offset;
}

const char *request_group_name(const struct call *call) {
    const char *name = (const char *)call->params + call->method->group_offset;
    return call->method->group_offset && *name ? name : NULL;
}

uint64_t request_handle_in(const struct wire_type *type, const void *value) {
    const struct wire_field *field = wire_find_field(type, wire_bytes_of("handle"));
    return field ? *(const uint64_t *)wire_field_value(field, value) : 0;
}

bool method_makes_handle(const struct wire_method *method) {
    return method && method->group_offset;
}

bool request_makes_handle(const struct call *call) {
    return method_makes_handle(call->method);
}

static void note_handle(void *context, uint64_t handle) {
    struct call *call = context;
    if (call->handles) call->handles[call->handle_count] = handle;
    call->handle_count++;
}

static void note_handles(struct call *call) {
    call->handle_count = 0;
    for (size_t i = 0; i <= call->part_count; i++) {
        const struct call *part = i < call->part_count ? &call->parts[i] : call;
        if (part->params) wire_each_handle(part->method->params, part->params, note_handle, call);
    }
}

static int compare_handles(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool list_handles(struct call *call) {
    if (call->handles) return true;
    note_handles(call);
    call->handles = wire_arena_alloc(call->arena, call->handle_count * sizeof *call->handles);
    if (!call->handles) return false;
    note_handles(call);
    qsort(call->handles, call->handle_count, sizeof *call->handles, compare_handles);
    return true;
}

bool requests_share_a_handle(struct call *one, struct call *other) {
    /* With no memory to tell, waiting is the safe answer. */
    if (!list_handles(one) || !list_handles(other)) return true;
    for (size_t i = 0; i < one->handle_count; i++)
        if (bsearch(&one->handles[i], other->handles, other->handle_count, sizeof *one->handles,
                    compare_handles))
            return true;
    return false;
}
