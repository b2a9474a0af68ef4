#include "model/core/client.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/core.h"

/* Once half of the handle table is in use, the other half is shared out evenly among clients. */
enum { CROWDED_SLOTS = HANDLE_MAX_SLOTS / 2 };

struct client *client_open(struct core *core, bool remote) {
    struct client *client = calloc(1, sizeof *client);
    if (!client) return NULL;
    client->core = core;
    client->remote = remote;
    outbox_init(&client->outbox, &core->settings->limits);
    list_init(&client->objects);
    list_init(&client->voices);
    list_append(&core->clients, &client->in_core);
    return client;
}

bool client_may_own(const struct client *client, int64_t count, struct fault *fault) {
    const struct wire_limits *limits = &client->core->settings->limits;
    const struct handles *handles = &client->core->handles;
    int64_t most = limits->client_handles;
    if (handles->count - handles->free_count > CROWDED_SLOTS)
        most = MIN(most, CROWDED_SLOTS / limits->clients);
    return client->lease_count + client->object_count + count <= most ||
           fail(fault, FAULT_LIMIT,
                "a client holds at most %" PRId64 " objects and leases (client_handles)", most);
}

bool client_lease(struct client *client, uint64_t *handles, int64_t count, struct fault *fault) {
    struct handles *table = &client->core->handles;
    int64_t most = client->core->settings->limits.leases;
    if (client->lease_count + count > most)
        return fail(fault, FAULT_LIMIT, "a client has at most %" PRId64 " unused leases (leases)",
                    most);
    if (!client_may_own(client, count, fault) || !handles_reserve(table, (uint32_t)count, fault))
        return false;
    for (int64_t i = 0; i < count; i++) {
        handles[i] = handles_take(table);
        struct handle_slot *slot = handles_slot(table, handles[i]);
        slot->is_leased = true;
        slot->lessee = client;
    }
    client->lease_count += count;
    return true;
}

bool client_has_lease(const struct client *client, uint64_t handle) {
    return slot_is_leased_to(handles_slot(&client->core->handles, handle), client);
}

bool client_void_lease(struct client *client, uint64_t handle) {
    if (!client_has_lease(client, handle)) return false;
    handles_retire(&client->core->handles, handle);
    client->lease_count--;
    return true;
}
