#include "model/monitors/monitors.h"

bool monitors_want_calls(const struct scene *scene) {
    LIST_EACH(link, &scene->monitors) {
        if (CONTAINER_OF(link, struct monitor, link)->wants_calls) return true;
    }
    return false;
}

void monitor_send_call(struct monitor *monitor, const struct wire_writer *params,
                       const struct wire_monitor_call_event *event) {
    struct wire_arena *arena = params->failed ? NULL : wire_arena_create();
    struct wire_monitor_call_event whole = *event;
    struct fault unused;
    whole.params = arena ? wire_parse(arena, params->data, params->size, &unused) : NULL;
    if (whole.params)
        outbox_event(monitor->outbox, &wire_monitor_call_event_type, &whole);
    else
        monitor->outbox->lost_events++;
    wire_arena_free(arena);
}

void monitors_call(struct scene *scene, struct wire_writer *params,
                   const struct wire_monitor_call_event *event) {
    LIST_EACH(link, &scene->monitors) {
        struct monitor *monitor = CONTAINER_OF(link, struct monitor, link);
        if (monitor->wants_calls) monitor_send_call(monitor, params, event);
    }
    wire_writer_free(params);
}
