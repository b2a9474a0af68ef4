#include "model/core/client.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/core.h"

/* Once half of the handle table is in use, the other half is shared out evenly among clients. */
enum { CROWDED_SLOTS = HANDLE_MAX_SLOTS / 2 };

struct client *client_open(struct core *core, bool remote) {
    struct client *client = calloc(1, sizeof *client);
    struct client_reference *reference = client ? malloc(sizeof *reference) : NULL;
    if (!reference) return free(client), NULL;
    *reference = (struct client_reference){client, 1};
    client->reference = reference;
    client->core = core;
    client->remote = remote;
    outbox_init(&client->outbox, &core->settings->limits);
    list_init(&client->objects);
    list_init(&client->in_scene);
    list_append(&core->clients, &client->in_core);
    return client;
}

void client_destroy(struct client *client) {
    /* Backwards, so that the next lease runs up through memory. */
    while (client->lease_count) client_void_lease(client, client->leases[client->lease_count - 1]);
    client->reference->client = NULL;
    client_reference_drop(client->reference);
    outbox_destroy(&client->outbox);
    free(client->leases);
    free(client);
}

struct client_reference *client_reference_take(struct client *client) {
    if (client) client->reference->count++;
    return client ? client->reference : NULL;
}

void client_reference_drop(struct client_reference *reference) {
    if (reference && --reference->count == 0) free(reference);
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

static bool reserve_leases(struct client *client, size_t count, struct fault *fault) {
    if (count <= client->lease_capacity) return true;
    uint64_t *leases = realloc(client->leases, 2 * count * sizeof *leases);
    if (!leases) return fail_no_memory(fault);
    client->leases = leases;
    client->lease_capacity = 2 * count;
    return true;
}

bool client_lease(struct client *client, uint64_t *handles, int64_t count, struct fault *fault) {
    struct handles *table = &client->core->handles;
    int64_t most = client->core->settings->limits.leases;
    if (client->lease_count + count > most)
        return fail(fault, FAULT_LIMIT, "a client has at most %" PRId64 " unused leases (leases)",
                    most);
    if (!client_may_own(client, count, fault) || !handles_reserve(table, (uint32_t)count, fault) ||
        !reserve_leases(client, (size_t)(client->lease_count + count), fault))
        return false;
    for (int64_t i = 0; i < count; i++) {
        handles[i] = handles_take(table);
        struct handle_slot *slot = handles_slot(table, handles[i]);
        slot->is_leased = true;
        slot->lessee = client;
        slot->link = (uint32_t)client->lease_count;
        client->leases[client->lease_count++] = handles[i];
    }
    return true;
}

bool client_has_lease(const struct client *client, uint64_t handle) {
    return slot_is_leased_to(handles_slot(&client->core->handles, handle), client);
}

void client_redeem_lease(struct client *client, uint64_t handle) {
    struct handles *table = &client->core->handles;
    struct handle_slot *slot = handles_slot(table, handle);
    uint64_t last = client->leases[--client->lease_count];
    client->leases[slot->link] = last;
    handles_slot(table, last)->link = slot->link;
    *slot = (struct handle_slot){.generation = slot->generation};
}

void client_void_lease(struct client *client, uint64_t handle) {
    if (!client_has_lease(client, handle)) return;
    client_redeem_lease(client, handle);
    handles_retire(&client->core->handles, handle);
}
