#include "wait.h"

#include <math.h>

#include "connection.h"
#include "platform/clocks.h"
#include "platform/files.h"
#include "platform/minmax.h"
#include "platform/wait.h"
#include "reply.h"
#include "send.h"

enum wait_outcome { WAIT_DONE, WAIT_TIMED_OUT, WAIT_INTERRUPTED };

static double deadline_after(double timeout) {
    return timeout < 0 ? INFINITY : os_now() + (timeout > 0 ? timeout : 0);
}

static bool sleep_until(pinna_client *client, const struct waiter *self, double deadline) {
    int socket = client->connection.socket;
    bool for_writing = client_wants_to_write(client);
    double retry = client_next_retry(client), until = retry > 0 ? MIN(retry, deadline) : deadline;
    client_wake_waiters(client, self);
    client_unlock(client);
    bool was_undisturbed = os_wait(socket, for_writing, self->bell, until - os_now());
    client_lock(client);
    return was_undisturbed;
}

/* Flushes, then sends, reads and sleeps until `is_done`. The lock is let go during each sleep. */
static enum wait_outcome client_wait(pinna_client *client, bool (*is_done)(pinna_client *, void *),
                                     void *context, double deadline) {
    connection_service(client, true);
    if (is_done(client, context)) return WAIT_DONE;
    if (os_now() >= deadline) return WAIT_TIMED_OUT;

    struct waiter self = {os_bell_create(), client->waiters};
    client->waiters = &self;
    bool was_undisturbed, done;
    do {
        was_undisturbed = sleep_until(client, &self, deadline);
        connection_service(client, false);
        done = is_done(client, context);
    } while (!done && was_undisturbed && os_now() < deadline);

    struct waiter **link = &client->waiters;
    while (*link != &self) link = &(*link)->next;
    *link = self.next;
    os_close(&self.bell);
    if (done) return WAIT_DONE;
    return was_undisturbed ? WAIT_TIMED_OUT : WAIT_INTERRUPTED;
}

static bool wait_through_signals(pinna_client *client, bool (*is_done)(pinna_client *, void *),
                                 void *context, double deadline) {
    enum wait_outcome outcome;
    do outcome = client_wait(client, is_done, context, deadline);
    while (outcome == WAIT_INTERRUPTED);
    return outcome == WAIT_DONE;
}

static bool has_connected_or_given_up(pinna_client *client, void *unused) {
    (void)unused;
    return client_is_up(client) || client->connection.has_given_up;
}

bool wait_for_connection(pinna_client *client, double timeout) {
    wait_through_signals(client, has_connected_or_given_up, NULL, deadline_after(timeout));
    return client_is_up(client);
}

struct answer {
    bool has_come, is_wanted;
    pinna_status status;
    pinna_reply *reply;
    pinna_error *error;
};

static void keep_answer(pinna_client *client, const struct request *request,
                        struct wire_bytes result, const pinna_error *error) {
    (void)client;
    struct answer *answer = request->context;
    answer->has_come = true;
    if (error)
        answer->status = error_set(answer->error, error->code, "%s", error->message);
    else if (answer->is_wanted && !(answer->reply = reply_create(result)))
        answer->status = error_set(answer->error, PINNA_LIMIT, "out of memory");
}

static bool has_answer(pinna_client *client, void *answer) {
    (void)client;
    return ((struct answer *)answer)->has_come;
}

static bool can_send(pinna_client *client, void *unused) {
    (void)unused;
    return !client_is_up(client) || !outgoing_is_full(&client->outgoing);
}

static pinna_status ask(pinna_client *client, const char *method, const pinna_params *params,
                        struct answer *answer, double timeout) {
    double deadline = deadline_after(timeout);
    if (!client_is_up(client)) connection_service(client, false);
    bool has_room =
        can_send(client, NULL) || wait_through_signals(client, can_send, NULL, deadline);
    pinna_status status = send_check(client, method, params, answer->error);
    if (status != PINNA_OK) return status;
    if (has_room) {
        outgoing_write_moves(&client->outgoing, true);
        struct request *request = client_request(
            client, method, params, &(struct request){.answer = keep_answer, .context = answer}, 0);
        if (!request) return error_set(answer->error, PINNA_LIMIT, "%s: out of memory", method);
        if (wait_through_signals(client, has_answer, answer, deadline)) return answer->status;
        request->answer = NULL;
    }
    return error_set(answer->error, PINNA_TIMED_OUT, "%s: the daemon did not answer within %g s",
                     method, timeout);
}

pinna_status pinna_call(pinna_client *client, const char *method, const pinna_params *params,
                        pinna_reply **reply, double timeout, pinna_error *error) {
    if (reply) *reply = NULL;
    if (!client) return error_set(error, PINNA_DISCONNECTED, "there is no client");
    struct answer answer = {.is_wanted = reply != NULL, .error = error};
    client_lock(client);
    pinna_status status =
        ask(client, method, params ? params : &(pinna_params){0}, &answer, timeout);
    client_unlock(client);
    if (reply) *reply = answer.reply;
    return status;
}

int32_t pinna_poll_event(pinna_client *client, pinna_event *event) {
    if (!client || sized_check(event, NULL) != PINNA_OK) return 0;
    client_lock(client);
    if (events_are_empty(&client->events)) connection_service(client, false);
    bool has_taken = events_take(&client->events, event, NULL);
    client_unlock(client);
    return has_taken;
}

static bool has_event(pinna_client *client, void *unused) {
    (void)unused;
    return !events_are_empty(&client->events);
}

int32_t pinna_wait_event(pinna_client *client, pinna_event *event, pinna_reply **details,
                         double timeout) {
    if (details) *details = NULL;
    if (!client || sized_check(event, NULL) != PINNA_OK) return 0;
    client_lock(client);
    if (has_event(client, NULL))
        connection_send(client); /* reading on would let a slow taker's queue overflow */
    else
        client_wait(client, has_event, NULL, deadline_after(timeout));
    bool has_taken = events_take(&client->events, event, details);
    client_unlock(client);
    return has_taken;
}

pinna_status send_and_wait(pinna_client *client, const char *method, pinna_params *params,
                           pinna_reply **reply, double timeout, pinna_error *error) {
    pinna_status status = pinna_call(client, method, params, reply, timeout, error);
    if (params) wire_writer_free(&params->entries);
    return status;
}

pinna_status send_and_get(pinna_client *client, const char *method, pinna_params *params,
                          const struct field *fields, void *result, double timeout,
                          pinna_error *error) {
    pinna_reply *reply = NULL;
    pinna_status status = sized_check(result, error);
    if (status == PINNA_OK) status = pinna_call(client, method, params, &reply, timeout, error);
    if (reply) fields_get(reply->value, fields, result);
    pinna_reply_free(reply);
    if (params) wire_writer_free(&params->entries);
    return status;
}
