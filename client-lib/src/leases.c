#include "leases.h"

#include "handshake.h"
#include "platform/clocks.h"
#include "reply.h"

#define REFUSED_PAUSE_SECONDS 1.0

/* The daemon's limit may be lower than what was asked, or all its handles may be taken. */
static void note_refusal(pinna_client *client, const pinna_error *error) {
    struct leases *leases = &client->leases;
    if (error->code == PINNA_DISCONNECTED) return;
    if (client_is_up(client))
        leases->ask_at = os_now() + REFUSED_PAUSE_SECONDS;
    else if (leases->wanted > 1)
        leases->wanted /= 2;
    else
        handshake_fail(client, error);
}

static void answer_lease(pinna_client *client, const struct request *request,
                         struct wire_bytes result, const pinna_error *error) {
    (void)request;
    struct leases *leases = &client->leases;
    leases->is_asking = false;
    if (error) {
        note_refusal(client, error);
        return;
    }
    pinna_reply *reply = reply_create(result);
    const struct wire_value *handles = reply ? wire_member(reply->value, "handles") : NULL;
    for (size_t i = 0; i < wire_count(handles) && leases->count < leases->capacity; i++)
        leases->handles[(leases->first + leases->count++) % leases->capacity] =
            (uint64_t)wire_integer(wire_item(handles, i));
    pinna_reply_free(reply);
    handshake_finish(client);
}

void leases_refill(pinna_client *client) {
    struct leases *leases = &client->leases;
    if (leases->is_asking || leases->count > leases->wanted / 2 || os_now() < leases->ask_at)
        return;
    pinna_params params = {0};
    pinna_params_integer(&params, "count", leases->wanted - leases->count);
    leases->is_asking =
        !params.entries.failed && client_request(client, "handles.lease", &params,
                                                 &(struct request){.answer = answer_lease}, 0);
    wire_writer_free(&params.entries);
}

uint64_t leases_take(struct leases *leases) {
    if (!leases->count) return 0;
    uint64_t handle = leases->handles[leases->first];
    leases->first = (leases->first + 1) % leases->capacity;
    leases->count--;
    return handle;
}
