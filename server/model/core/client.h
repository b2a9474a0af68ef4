/* A client is a connection as the model sees it: its scene, the objects that end with it, its
 * leases and its unread events.
 *
 * A lease is a handle reserved ahead of time, so that a client can name a new object without
 * waiting for the answer to the call that makes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"
#include "mix/command.h"
#include "model/core/outbox.h"
#include "protocol/fault.h"

enum { CLIENT_NAME_SIZE = 64 };

/* Lets something that may outlive a client find out whether the client is still there. */
struct client_reference {
    struct client *client; /* NULL once it has left */
    size_t count;
};

struct client {
    struct core *core;
    struct scene *scene; /* NULL until client_enter_scene() */
    char name[CLIENT_NAME_SIZE];
    bool remote;       /* on TCP */
    uint64_t peer;     /* os_peer_identity() */
    struct game *game; /* once it has said hello: model/scenes/games.h */
    bool evicted;      /* its connection is over the limit `clients`, and must close */
    struct outbox outbox;

    struct link in_core, in_scene;
    struct link objects;
    struct client_reference *reference;
    uint64_t *leases; /* the unused ones */
    size_t lease_capacity;
    int64_t lease_count, object_count;
    struct game_clock game_clock;
    uint64_t next_transform_warning; /* on the loop's clock */

    struct sound_account *sound_account; /* model/sounds/sound_account.h */
};

/* NULL when out of memory. */
struct client *client_open(struct core *core, bool remote);

/* Retires the client's leases, and frees the client. See client_close() for all that comes
 * first. */
void client_destroy(struct client *client);

/* Both take NULL for no client. */
struct client_reference *client_reference_take(struct client *client);
void client_reference_drop(struct client_reference *reference);

/* Whether the client may have `count` more objects or leases. */
bool client_may_own(const struct client *client, int64_t count, struct fault *fault);

/* Reserves `count` handles, or none. */
bool client_lease(struct client *client, uint64_t *handles, int64_t count, struct fault *fault);

bool client_has_lease(const struct client *client, uint64_t handle);

/* Empties the slot of one of the client's unused leases, for an object to take. */
void client_redeem_lease(struct client *client, uint64_t handle);

/* Makes a handle stale if it is one of the client's unused leases. */
void client_void_lease(struct client *client, uint64_t handle);
