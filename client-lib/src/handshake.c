#include "handshake.h"

#include <stdio.h>
#include <stdlib.h>

#include "clocks.h"
#include "platform/process.h"
#include "protocol/escape.h"
#include "reply.h"
#include "tables.h"

enum { PROTOCOL = 1, NAME_SIZE = 256, DEFAULT_MESSAGE_BYTES = 64 << 20 };

bool handshake_prepare(struct connection *connection, const pinna_connect_options *options,
                       struct fault *fault) {
    const char *token = options->token ? options->token : os_environment("PINNA_TOKEN");
    if (connection->is_remote && (!token || !*token))
        return fail(fault, FAULT_DENIED, "a TCP daemon needs its token: set $PINNA_TOKEN");
    pinna_params *hello = &connection->hello;
    pinna_params_integer(hello, "protocol", PROTOCOL);
    char name[NAME_SIZE];
    const char *given = options->name ? options->name : os_program_name();
    snprintf(name, sizeof name, "%s", given);
    name[utf8_valid_prefix(name, strlen(name))] = '\0';
    pinna_params_text(hello, "name", name);
    pinna_params_bool(hello, "events", 1);
    if (options->scene) pinna_params_text(hello, "scene", options->scene);
    if (connection->is_remote) pinna_params_text(hello, "token", token);
    return !hello->entries.failed || fail_no_memory(fault);
}

void handshake_fail(pinna_client *client, const pinna_error *error) {
    if (client->connection.is_refused || error->code == PINNA_DISCONNECTED) return;
    client->connection.failure = *error;
    client->connection.is_refused = true;
}

/* Compares the numbers of two versions in turn. */
static bool is_older(const char *version, const char *than) {
    for (char *end; *version && *than; version += *version == '.', than += *than == '.') {
        long one = strtol(version, &end, 10);
        if (end == version) return false;
        version = end;
        long other = strtol(than, &end, 10);
        than = end;
        if (one != other) return one < other;
    }
    return false;
}

/* Another game may have started the shared daemon, from an older copy of Pinna. */
static void check_version(pinna_client *client) {
    if (client->launcher.start != PINNA_START_SHARED ||
        !is_older(client->info.version, PINNA_VERSION_TEXT))
        return;
    pinna_error error;
    error_set(&error, PINNA_UNSUPPORTED, "the daemon is version %s, older than this library's %s",
              client->info.version, PINNA_VERSION_TEXT);
    handshake_fail(client, &error);
    client->connection.is_outdated = true;
}

static void answer_hello(pinna_client *client, const struct request *request,
                         struct wire_bytes result, const pinna_error *error) {
    (void)request;
    pinna_reply *reply = error ? NULL : reply_create(result);
    if (!reply) {
        handshake_fail(client, error ? error : &(pinna_error){PINNA_LIMIT, "out of memory"});
        return;
    }
    fields_get(reply->value, info_fields, &client->info);
    client->message_bytes = pinna_reply_integer(reply, "message_bytes", DEFAULT_MESSAGE_BYTES);
    clocks_note_time(client, reply);
    pinna_reply_free(reply);
    check_version(client);
}

void handshake_begin(pinna_client *client) {
    if (!client_request(client, "hello", &client->connection.hello,
                        &(struct request){.answer = answer_hello}, 0))
        handshake_fail(client, &(pinna_error){PINNA_LIMIT, "out of memory"});
}

void handshake_finish(pinna_client *client) {
    struct connection *connection = &client->connection;
    if (connection->state != CONNECTION_HANDSHAKING || connection->is_refused) return;
    connection->state = CONNECTION_UP;
    launcher_note_connected(&client->launcher);
    if (connection->has_been_up)
        events_add_own(&client->events, (struct event_label){.name = "reconnected"}, NULL);
    connection->has_been_up = true;
}
