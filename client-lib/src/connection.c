#include "connection.h"

#include <errno.h>

#include "handshake.h"
#include "incoming.h"
#include "leases.h"
#include "platform/clocks.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/sockets.h"
#include "platform/wait.h"

#define FIRST_RETRY_SECONDS 0.004
#define RETRY_SECONDS 0.1
#define CONNECT_SECONDS 3.0
/* Between launches; and after a loss, so that a supervisor can restart its own daemon first. */
#define LAUNCH_SECONDS 1.0
/* A shared daemon exits at once while its predecessor holds the lock, for up to 2 s: so retry. */
enum { SHARED_LAUNCHES = 4 };

/* Returns how many endpoints the address has. With none, the fault says why. */
static int resolve(const struct address *address, struct os_endpoint endpoints[OS_ENDPOINTS_MAX],
                   struct fault *fault) {
    if (!address->is_tcp) return os_resolve_local(address->path, endpoints);
    const char *why;
    int count = os_resolve_tcp(address->host, address->port, endpoints, &why);
    if (!count) fault_format(fault, FAULT_NOT_FOUND, "%s: %s", address->host, why);
    return count;
}

bool connection_init(pinna_client *client, const pinna_connect_options *options,
                     struct fault *fault) {
    struct connection *connection = &client->connection;
    if (options->start != PINNA_START_PRIVATE) {
        if (!address_parse(&connection->address, options->address, fault)) return false;
        connection->endpoint_count = resolve(&connection->address, connection->endpoints, fault);
        if (!connection->endpoint_count) return false;
    }
    connection->is_remote = connection->address.is_tcp;
    if (connection->is_remote) client->launcher.start = PINNA_START_NEVER;
    return handshake_prepare(connection, options, fault);
}

static void fail_at_address(struct connection *connection, pinna_status code, const char *cause) {
    const struct address *address = &connection->address;
    if (!address->is_tcp)
        error_set(&connection->failure, code, "%s: %s", address->path, cause);
    else
        error_set(&connection->failure, code,
                  strchr(address->host, ':') ? "tcp://[%s]:%s: %s" : "tcp://%s:%s: %s",
                  address->host, address->port, cause);
}

void connection_close(pinna_client *client) {
    struct connection *connection = &client->connection;
    os_watch_set(&client->watch, -1, false, 0);
    os_close(&connection->socket);
    connection->state = CONNECTION_DOWN;
    connection->is_refused = connection->is_outdated = false;
    outgoing_clear(&client->outgoing);
    wire_writer_free(&client->incoming.bytes);
    client->incoming.scan = (struct wire_scan){0};
    client->leases.count = 0;
    pinna_error lost;
    error_set(&lost, PINNA_DISCONNECTED, "%s", connection->failure.message);
    requests_fail_all(&client->requests, client, &lost);
}

/* Closes the connection and schedules the next attempt. The caller has set `failure`. */
static void go_down(pinna_client *client) {
    struct connection *connection = &client->connection;
    bool was_up = client_is_up(client);
    connection_close(client);
    double now = os_now();
    connection->retry_at = now + (connection->has_been_up ? RETRY_SECONDS : FIRST_RETRY_SECONDS);
    client->needs_wake = true;
    if (!was_up) return;
    connection->launch_at =
        client->launcher.start == PINNA_START_PRIVATE ? 0 : now + LAUNCH_SECONDS;
    events_add_own(&client->events, (struct event_label){.name = "disconnected"},
                   &connection->failure);
}

/* Leaves an older daemon to its own clients, for ADDRESS-VERSION. False if this is that already. */
static bool move_to_own_address(struct connection *connection) {
    char path[ADDRESS_PATH_SIZE + sizeof PINNA_VERSION_TEXT];
    snprintf(path, sizeof path, "%s-%s", connection->address.path, PINNA_VERSION_TEXT);
    struct fault fault;
    if (connection->has_own_address || !address_parse(&connection->address, path, &fault))
        return false;
    connection->endpoint_count = resolve(&connection->address, connection->endpoints, &fault);
    connection->launch_at = connection->launches = 0;
    return connection->has_own_address = true;
}

static void lose(pinna_client *client) {
    struct connection *connection = &client->connection;
    if (!connection->is_refused)
        fail_at_address(connection, PINNA_DISCONNECTED, "the connection to the daemon was lost");
    /* A shared daemon may have been exiting after its idle time, so another attempt can work. */
    connection->has_given_up =
        connection->is_refused || client->launcher.start != PINNA_START_SHARED;
    if (connection->is_outdated && move_to_own_address(connection)) {
        launcher_note_connected(&client->launcher);
        connection->has_given_up = false;
    }
    go_down(client);
}

static void begin_handshake(pinna_client *client) {
    struct connection *connection = &client->connection;
    connection->state = CONNECTION_HANDSHAKING;
    client->leases.wanted = client->leases.capacity;
    client->leases.ask_at = 0;
    if (!connection->is_remote && !os_peer_is_this_user(connection->socket)) {
        fail_at_address(connection, PINNA_DENIED, "the socket is served by another user");
        connection->is_refused = true;
    } else {
        handshake_begin(client);
    }
    if (connection->is_refused)
        lose(client);
    else
        connection_send(client);
}

static void launch(pinna_client *client) {
    struct connection *connection = &client->connection;
    if (launcher_is_starting(&client->launcher)) return;
    int most = client->launcher.start == PINNA_START_PRIVATE ? 1 : SHARED_LAUNCHES;
    connection->has_given_up = !connection->has_been_up && connection->launches == most;
    if (connection->has_given_up || os_now() < connection->launch_at) return;
    connection->launch_at = os_now() + LAUNCH_SECONDS;
    struct fault fault;
    if (launcher_start(&client->launcher, &connection->address, &fault)) {
        connection->launches += !connection->has_been_up;
        connection->endpoint_count = resolve(&connection->address, connection->endpoints, &fault);
    } else {
        error_from_fault(&connection->failure, &fault);
        connection->has_given_up = true;
    }
}

static void fail_to_connect(pinna_client *client, int error) {
    struct connection *connection = &client->connection;
    bool is_absent = error == ENOENT || error == ECONNREFUSED;
    fail_at_address(connection, error == EACCES ? PINNA_DENIED : PINNA_DISCONNECTED,
                    is_absent ? "no daemon is running there" : strerror(error));
    connection->next_endpoint = (connection->next_endpoint + 1) % connection->endpoint_count;
    bool may_start = is_absent && client->launcher.start != PINNA_START_NEVER;
    connection->has_given_up = !may_start && error != EAGAIN && connection->next_endpoint == 0;
    if (is_absent && client->launcher.start == PINNA_START_SHARED) launch(client);
    go_down(client);
}

/* Whether there is a private daemon to connect to. Each connection takes a new one. */
static bool have_private_daemon(pinna_client *client) {
    if (launcher_is_starting(&client->launcher)) return true;
    launch(client);
    go_down(client);
    return false;
}

static void start_connecting(pinna_client *client) {
    struct connection *connection = &client->connection;
    if (client->launcher.start == PINNA_START_PRIVATE && !have_private_daemon(client)) return;
    connection->socket = os_dial(&connection->endpoints[connection->next_endpoint]);
    if (connection->socket < 0) {
        fail_to_connect(client, errno);
        return;
    }
    connection->state = CONNECTION_CONNECTING;
    connection->retry_at = os_now() + CONNECT_SECONDS;
    fail_at_address(connection, PINNA_TIMED_OUT, "the daemon does not answer");
    client->needs_wake = true;
}

static void finish_connecting(pinna_client *client) {
    int error = os_dial_result(client->connection.socket);
    if (!error)
        begin_handshake(client);
    else if (error != EINPROGRESS)
        fail_to_connect(client, error);
    else if (os_now() >= client->connection.retry_at)
        fail_to_connect(client, ETIMEDOUT);
}

void connection_send(pinna_client *client) {
    if (client->connection.state < CONNECTION_HANDSHAKING) return;
    leases_refill(client);
    bool was_behind = client->outgoing.is_behind;
    if (!outgoing_flush(&client->outgoing, client->connection.socket)) {
        incoming_read(client); /* the daemon may have said why it left */
        lose(client);
    }
    client->clocks.has_frame_time = false;
    client->needs_wake |= was_behind != client->outgoing.is_behind;
}

void connection_service(pinna_client *client, bool flush) {
    struct connection *connection = &client->connection;
    os_reap(&client->launcher.go_between, false);
    if (connection->state == CONNECTION_DOWN && os_now() >= connection->retry_at)
        start_connecting(client);
    if (connection->state == CONNECTION_CONNECTING) finish_connecting(client);
    if (flush || client->outgoing.is_behind) connection_send(client);
    if (connection->state < CONNECTION_HANDSHAKING) return;
    if (!incoming_read(client) || connection->is_refused)
        lose(client);
    else if (connection->state == CONNECTION_HANDSHAKING)
        connection_send(client); /* a smaller lease, if the first was refused */
}

void connection_explain(pinna_client *client, pinna_error *error) {
    const struct connection *connection = &client->connection;
    pinna_status code = connection->failure.code;
    char last_line[sizeof error->message] = "";
    if (connection->launches && (!code || code == PINNA_DISCONNECTED))
        launcher_last_log_line(&client->launcher, last_line, sizeof last_line);
    if (*last_line)
        error_set(error, PINNA_DISCONNECTED, "the daemon did not start: %s", last_line);
    else if (connection->launches && connection->has_given_up && code == PINNA_DISCONNECTED)
        error_set(error, code, "the daemon did not start, and gave no reason");
    else if (!code)
        error_set(error, PINNA_DISCONNECTED, "the daemon did not start");
    else
        error_set(error, code, "%s", connection->failure.message);
}
