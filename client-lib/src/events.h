/* The event queue: what the game has not taken yet, from the daemon or the library. Each event is
 * kept as its name and its MessagePack, and decoded when it is taken. Zero it to start. */
#pragma once

#include "status.h"

struct queued_event;

struct events {
    struct queued_event *first, *last;
    size_t bytes;
    int64_t lost;
};

/* What an event's parameters do not say. */
struct event_label {
    const char *name;
    uint64_t handle;
    int64_t count;
    bool is_failure; /* its parameters are an error's `code` and `message` */
};

static inline bool events_are_empty(const struct events *events) {
    return !events->first && !events->lost;
}

void events_add(struct events *events, struct event_label label, struct wire_bytes params);

/* With `error` as its parameters, or none if that is NULL. */
void events_add_own(struct events *events, struct event_label label, const pinna_error *error);

/* `details` may be NULL. */
bool events_take(struct events *events, pinna_event *event, pinna_reply **details);

/* The first error about a handle that is still in the queue, or PINNA_OK. */
pinna_status events_find_error(const struct events *events, uint64_t handle, pinna_error *error);

void events_clear(struct events *events);
