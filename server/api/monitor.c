/* monitor: makes the connection a monitor of its scene. */
#include "api/session.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/monitors/state_dump.h"

void api_monitor(struct call *call, const struct wire_monitor *params) {
    struct monitor *monitor = &call->session->monitor;
    struct outbox *outbox = &call->client->outbox;
    list_remove(&monitor->link);
    list_append(&call->scene->monitors, &monitor->link);
    monitor->outbox = outbox;
    monitor->wants_calls = params->calls;
    outbox->wants_events = true;
    if (params->calls) outbox->event_limit = (size_t)call->core->settings->limits.unread_call_bytes;
    if (params->calls) state_dump_send(call->scene, monitor);
    call_reply(call, NULL);
}
