/* An outbox holds the bytes on their way to one client: responses and events, in order.
 *
 * The connection takes the bytes once a loop turn. Unread events have a limit. Past it they are
 * dropped and counted, and an `overflow` event tells the client how many. */
#pragma once

#include "protocol/schema.h"
#include "protocol/writer.h"

struct outbox {
    bool wants_events;
    size_t event_limit;
    struct wire_writer queued;
    struct wire_writer held; /* events that must follow a response still to come */
    bool holding;
    size_t queued_event_bytes;
    size_t taken_bytes, taken_event_bytes; /* with the connection, and not yet written */
    int64_t lost_events;
};

void outbox_init(struct outbox *outbox, const struct wire_limits *limits);
void outbox_destroy(struct outbox *outbox);

/* `event` is a struct wire_NAME_event, and `type` its wire_NAME_event_type. */
void outbox_event(struct outbox *outbox, const struct wire_type *type, const void *event);

/* Events between these two come after the responses between them. */
void outbox_hold_events(struct outbox *outbox);
void outbox_release_events(struct outbox *outbox);

size_t outbox_unread_response_bytes(const struct outbox *outbox);

/* Swaps the queued bytes for the connection's empty buffer. Call outbox_sent() once they have been
 * written. */
void outbox_take(struct outbox *outbox, struct wire_writer *empty);
void outbox_sent(struct outbox *outbox);
