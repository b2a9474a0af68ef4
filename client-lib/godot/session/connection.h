/* The game's one connection to the daemon, for the main thread. It is made when first needed.
 * With no daemon, every call does nothing. */
#pragma once

#include <pinna.h>
#include <uthash.h>

#include "binding/variant.h"

pinna_client *connection(void); /* NULL if there is no daemon to be had */
bool connection_was_tried(void);
bool connection_is_up(void);
void connection_end(void);

/* Changes whenever the daemon comes or goes. What was sent under another number has been lost. */
unsigned connection_epoch(void);

/* Writes an error to Godot's output, after the node's path if `node` is not 0. */
void report(GDObjectInstanceID node, const char *message);

/* Ties a handle to the node that it serves, so that its errors name the node. */
struct owner {
    uint64_t handle; /* 0 while it has none */
    GDObjectInstanceID node;
    /* May be NULL. It gets each event of the handle, or one of type PINNA_EVENT_DISCONNECTED, by
     * which time the handle is 0. */
    void (*on_event)(struct owner *owner, const pinna_event *event);
    UT_hash_handle hh;
};

void owner_set_handle(struct owner *owner, uint64_t handle); /* 0 lets go */

/* These three do not wait. The last gives its new handle to `owner`, which may be NULL. */
bool connection_notify(const char *method, variant *params);
void connection_notify_about(const struct owner *owner, const char *method, variant *params);
uint64_t connection_create(struct owner *owner, const char *method, variant *params);

/* Waits for the result. On failure it reports the cause, and gives null. */
variant *connection_request(const char *method, variant *params);

/* Hands each event that has come to its owner, and then to `on_event`. */
void connection_take_events(void (*on_event)(const pinna_event *, const pinna_reply *details));
