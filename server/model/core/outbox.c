#include "model/core/outbox.h"

#include "protocol/codec.h"

void outbox_init(struct outbox *outbox, const struct wire_limits *limits) {
    *outbox = (struct outbox){.event_limit = (size_t)limits->unread_event_bytes};
}

void outbox_destroy(struct outbox *outbox) {
    wire_writer_free(&outbox->queued);
    wire_writer_free(&outbox->held);
}

/* Where the next event goes. NULL if the client wants no events, or the event must be dropped. */
static struct wire_writer *writer_for_event(struct outbox *outbox) {
    if (!outbox->wants_events || outbox->queued.failed) return NULL;
    bool full = outbox->queued_event_bytes + outbox->taken_event_bytes >= outbox->event_limit;
    if (!full && !outbox->lost_events) return outbox->holding ? &outbox->held : &outbox->queued;
    outbox->lost_events++;
    return NULL;
}

static void count_event(struct outbox *outbox, struct wire_writer *writer, size_t start) {
    if (writer->failed) {
        wire_writer_rewind(writer, start);
        outbox->lost_events++;
    }
    outbox->queued_event_bytes += writer->size - start;
}

void outbox_event(struct outbox *outbox, const struct wire_type *type, const void *event) {
    struct wire_writer *writer = writer_for_event(outbox);
    if (!writer) return;
    size_t start = writer->size;
    wire_begin_notification(writer, type->name);
    wire_encode(writer, type, event);
    count_event(outbox, writer, start);
}

void outbox_hold_events(struct outbox *outbox) {
    outbox->holding = true;
}

void outbox_release_events(struct outbox *outbox) {
    wire_put_raw(&outbox->queued, outbox->held.data, outbox->held.size);
    wire_writer_free(&outbox->held);
    outbox->holding = false;
}

size_t outbox_unread_response_bytes(const struct outbox *outbox) {
    return outbox->queued.size + outbox->held.size + outbox->taken_bytes -
           outbox->queued_event_bytes - outbox->taken_event_bytes;
}

void outbox_take(struct outbox *outbox, struct wire_writer *empty) {
    struct wire_writer taken = outbox->queued;
    outbox->queued = *empty;
    *empty = taken;
    outbox->taken_bytes = taken.size;
    outbox->taken_event_bytes = outbox->queued_event_bytes;
    outbox->queued_event_bytes = 0;
}

void outbox_sent(struct outbox *outbox) {
    outbox->taken_bytes = outbox->taken_event_bytes = 0;
    if (!outbox->lost_events || outbox->queued_event_bytes >= outbox->event_limit) return;
    struct wire_overflow_event overflow = {.lost = outbox->lost_events};
    outbox->lost_events = 0;
    outbox_event(outbox, &wire_overflow_event_type, &overflow);
}
