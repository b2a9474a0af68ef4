#include "api/call_trace.h"

#include "api/request.h"
#include "api/session.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/core/paths.h"
#include "model/monitors/monitors.h"
#include "model/scenes/scene.h"
#include "platform/files.h"
#include "protocol/codec.h"

static struct scene *scene_of(const struct call *call) {
    struct fault unused;
    if (!call->client || !call->session->greeted) return NULL;
    return call->params ? session_scene_of(call, &unused) : call->client->scene;
}

static void put_params(struct wire_writer *out, const struct call *call);

static void put_parts(struct wire_writer *out, const struct call *batch) {
    size_t count = 0;
    for (size_t i = 0; i < batch->part_count; i++) count += !batch->parts[i].failed;
    wire_put_array(out, count);
    for (size_t i = 0; i < batch->part_count; i++) {
        if (batch->parts[i].failed) continue;
        wire_put_array(out, 2);
        wire_put_text(out, batch->parts[i].method->name);
        put_params(out, &batch->parts[i]);
    }
}

/* Writes a call's parameters as they came, but made to stand alone: with no `scene`, an absolute
 * path, and in a batch the handle that the call made. */
static void put_params(struct wire_writer *out, const struct call *call) {
    bool adds_handle = call->batch && call->made_handle;
    size_t start = wire_begin_map(out);
    uint16_t count = adds_handle;
    if (adds_handle) {
        wire_put_text(out, "handle");
        wire_put_int(out, (int64_t)call->made_handle);
    }
    for (size_t i = 0; i < wire_count(call->raw_params); i++) {
        struct wire_bytes key = wire_data(wire_key(call->raw_params, i));
        const struct wire_value *value = wire_item(call->raw_params, i);
        if (wire_names_scene(key, value) || (adds_handle && wire_bytes_equal(key, "handle")))
            continue;
        count++;
        wire_put_str(out, key.data, key.size);
        const char *path =
            wire_bytes_equal(key, "path") ? wire_arena_text(call->arena, wire_data(value)) : NULL;
        char absolute[OS_PATH_SIZE];
        struct fault unused;
        if (call->parts && wire_bytes_equal(key, "calls"))
            put_parts(out, call);
        else if (path && path_make_absolute(call->core->settings, path, absolute, &unused))
            wire_put_clean_text(out, absolute);
        else
            wire_put_value(out, value);
    }
    wire_end_map(out, start, count);
}

void monitor_call(struct call *call) {
    if (call->batch || call->was_monitored) return;
    call->was_monitored = true;
    struct scene *scene = scene_of(call);
    const struct wire_type *type = call->method->params;
    if (!scene || !monitors_want_calls(scene) || type == &wire_hello_type ||
        type == &wire_monitor_type)
        return;
    struct wire_writer params = {0};
    put_params(&params, call);
    monitors_call(scene, &params,
                  &(struct wire_monitor_call_event){.time = (int64_t)core_time(call->core),
                                                    .client = call->client->name,
                                                    .method = call->method->name,
                                                    .handle = call->made_handle,
                                                    .has.handle = call->made_handle != 0});
}

void monitor_deferred_call(struct call *call) {
    if (request_makes_handle(call)) {
        call->made_handle = request_handle_in(call->method->params, call->params);
        if (!call->made_handle) return; /* nobody can name it before the answer */
    }
    monitor_call(call);
}

void monitor_error(const struct call *call, const struct wire_error_event *event) {
    struct scene *scene = scene_of(call);
    if (scene) scene_copy_event(scene, &call->client->outbox, &wire_error_event_type, event);
}
