#include "client.h"

#include "platform/wait.h"

#define LONG_AGO 1.0 /* on the monotonic clock */

void client_wake_waiters(pinna_client *client, const struct waiter *self) {
    if (client->needs_wake)
        for (const struct waiter *waiter = client->waiters; waiter; waiter = waiter->next)
            if (waiter != self) os_bell_ring(waiter->bell);
    client->needs_wake = false;
    if (client->watch.descriptor >= 0)
        os_watch_set(&client->watch, client->connection.socket, client_wants_to_write(client),
                     events_are_empty(&client->events) ? client_next_retry(client) : LONG_AGO);
}

struct request *client_request(pinna_client *client, const char *method, const pinna_params *params,
                               const struct request *request, uint64_t leased) {
    struct request *added = requests_add(&client->requests, request);
    if (!added || outgoing_add(&client->outgoing, added->id, method, params, leased)) return added;
    added->answer = NULL;
    requests_answer(&client->requests, client, added->id, (struct wire_bytes){0}, NULL);
    return NULL;
}
