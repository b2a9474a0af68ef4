#include "rpc/connection.h"

#include <stdlib.h>

#include "api/dispatch.h"
#include "api/request.h"
#include "base/log.h"
#include "base/numbers.h"
#include "model/core/client.h"
#include "model/engine.h"
#include "platform/peer.h"
#include "protocol/codec.h"

enum {
    SLICE_NANOSECONDS = 1000000,
    READ_AHEAD_BYTES = 256 << 10,
    LARGEST_KEPT_BUFFER = 1 << 20,
    ITEMS_FOR_A_WORKER = 20000, /* about a millisecond of parsing */
    /* The rest are milliseconds. */
    RETRY_INTERVAL = 5,
    FINISH_CHECK_INTERVAL = 20,
    LAST_CALLS_GRACE = 100, /* for the calls of a client that has gone, when they cannot run */
    LEAVE_GRACE = 1000,     /* for a dismissed client to read why */
    TCP_CHECK_INTERVAL = 2000,
};

static struct engine *engine_of(const struct connection *connection) {
    return connection->session.all->engine;
}

static uint64_t now_of(const struct connection *connection) {
    return uv_now(connection->socket.handle.loop);
}

static void put_error_event(struct wire_writer *out, const struct fault *fault) {
    wire_begin_notification(out, wire_error_event_type.name);
    wire_encode(out, &wire_error_event_type,
                &(struct wire_error_event){.code = fault_code_name(fault->code),
                                           .message = fault->message});
}

void connection_turn_away(struct os_acceptor *acceptor, const struct fault *fault) {
    struct wire_writer event = {0};
    put_error_event(&event, fault);
    os_acceptor_turn_away(acceptor, event.data, event.failed ? 0 : event.size);
    wire_writer_free(&event);
}

struct parse_job {
    struct job job;
    struct connection *connection; /* NULL once its session has ended */
    const struct wire_limits *limits;
    struct wire_writer message;
    struct call *call;
    struct fault fault;
};

/* What is still in the outbox is sent all the same. */
static void end_session(struct connection *connection) {
    if (!connection->session.client) return;
    const struct wire_writer *queued = &connection->session.client->outbox.queued;
    if (!queued->failed) wire_put_raw(&connection->unsent, queued->data, queued->size);
    if (connection->parsing) connection->parsing->connection = NULL;
    connection->parsing = NULL;
    session_close(&connection->session);
    inbox_destroy(&connection->inbox);
    connection->active_at = now_of(connection);
}

void connection_dismiss(struct connection *connection, const struct fault *fault) {
    if (!connection->session.client) return;
    if (connection->session.greeted)
        log_line("closed client \"%s\": %s", connection->session.client->name, fault->message);
    end_session(connection);
    put_error_event(&connection->unsent, fault);
}

static void set_reading(struct connection *connection, bool wanted);

static void note_peer_finished(struct connection *connection) {
    if (!connection->peer_finished) connection->active_at = now_of(connection);
    connection->peer_finished = true;
}

static void on_buffer_wanted(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    size_t size;
    char *room = inbox_room(&CONTAINER_OF(socket, struct connection, socket)->inbox, &size);
    *buffer = uv_buf_init(room, room ? (unsigned)size : 0);
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *buffer) {
    struct connection *connection = CONTAINER_OF(socket, struct connection, socket);
    if (count == UV_ENOBUFS)
        connection_dismiss(connection, &(struct fault){FAULT_LIMIT, "out of memory"});
    else if (count < 0)
        note_peer_finished(connection);
    else if (connection->session.client)
        connection->inbox.bytes.size += (size_t)count;
    if (count < 0) connection->input_ended = true;
    /* After a full buffer libuv would read again, and a client gets one read in a turn. */
    if (count < 0 || (size_t)count == buffer->len) set_reading(connection, false);
}

static void set_reading(struct connection *connection, bool wanted) {
    if (wanted == connection->is_reading) return;
    connection->is_reading = wanted;
    if (wanted)
        uv_read_start(&connection->socket.stream, on_buffer_wanted, on_read);
    else
        uv_read_stop(&connection->socket.stream);
}

/* The back-pressure: reading stops while enough is waiting to be run. */
static void review_reading(struct connection *connection) {
    const struct inbox *inbox = &connection->inbox;
    bool has_enough = inbox_size(inbox) >= READ_AHEAD_BYTES && inbox->has_message;
    set_reading(connection, !connection->input_ended && !has_enough);
}

struct connection *connection_open(struct sessions *sessions, struct os_acceptor *acceptor,
                                   bool remote) {
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection || !session_open(&connection->session, sessions, remote)) {
        free(connection);
        connection_turn_away(acceptor, &(struct fault){FAULT_LIMIT, "out of memory"});
        return NULL;
    }
    list_init(&connection->link);
    if (!os_acceptor_accept(acceptor, &connection->socket)) {
        connection_close(connection);
        return NULL;
    }
    connection->remote = remote;
    connection->session.client->peer = os_peer_identity(&connection->socket.stream);
    connection->opened_at = now_of(connection);
    return connection;
}

static void on_closed(uv_handle_t *socket) {
    free(CONTAINER_OF(socket, struct connection, socket));
}

void connection_close(struct connection *connection) {
    end_session(connection);
    inbox_destroy(&connection->inbox);
    wire_writer_free(&connection->unsent);
    list_remove(&connection->link);
    uv_close(&connection->socket.handle, on_closed);
}

static void take_call(struct connection *connection, struct call *call, const struct fault *fault) {
    connection->active_at = now_of(connection);
    if (call)
        session_take_call(&connection->session, call);
    else
        connection_dismiss(connection, fault);
}

static void parse_on_worker(struct job *job) {
    struct parse_job *parse = CONTAINER_OF(job, struct parse_job, job);
    parse->call = request_parse(&parse->message, parse->limits, &parse->fault);
}

static void finish_parsing(struct job *job) {
    struct parse_job *parse = CONTAINER_OF(job, struct parse_job, job);
    if (parse->connection) {
        parse->connection->parsing = NULL;
        take_call(parse->connection, parse->call, &parse->fault);
    } else if (parse->call) {
        request_free(parse->call);
    }
    free(parse);
}

static void take_message(struct connection *connection) {
    struct engine *engine = engine_of(connection);
    bool is_large = connection->inbox.scan.items >= ITEMS_FOR_A_WORKER;
    struct wire_writer message = inbox_take(&connection->inbox);
    struct parse_job *parse = is_large ? malloc(sizeof *parse) : NULL;
    if (!parse) {
        struct fault fault;
        take_call(connection, request_parse(&message, &engine->core.settings->limits, &fault),
                  &fault);
        return;
    }
    *parse = (struct parse_job){
        .job = {.run = parse_on_worker, .finish = finish_parsing, .owner = connection},
        .connection = connection,
        .limits = &engine->core.settings->limits,
        .message = message};
    connection->parsing = parse;
    jobs_submit(&engine->core.jobs, &parse->job);
}

static bool can_run_calls(const struct connection *connection) {
    return connection->session.client && !connection->parsing &&
           session_can_take_call(&connection->session) &&
           !engine_is_congested(engine_of(connection));
}

/* Bad bytes close the connection only in their turn, after the calls before them. */
static bool find_message(struct connection *connection) {
    if (!connection->session.client) return false;
    const struct wire_limits *all = &engine_of(connection)->core.settings->limits;
    bool greeted = connection->session.greeted;
    const struct wire_scan_limits limits = {
        (size_t)(greeted ? all->message_bytes : all->hello_bytes), (size_t)all->message_items,
        (int)all->nesting, greeted ? NULL : "hello_bytes"};
    struct fault fault;
    enum wire_scan_status status = inbox_scan(&connection->inbox, &limits, &fault);
    if (status == WIRE_SCAN_BAD) connection_dismiss(connection, &fault);
    return status == WIRE_SCAN_DONE;
}

bool connection_serve(struct connection *connection) {
    if (connection->session.client && !engine_is_congested(engine_of(connection)))
        session_resume(&connection->session);
    uint64_t end = 0;
    while (find_message(connection) && can_run_calls(connection)) {
        uint64_t now = uv_hrtime();
        if (end && now > end) return true;
        if (!end) end = now + SLICE_NANOSECONDS;
        take_message(connection);
    }
    return end && connection->inbox.has_message;
}

static bool has_output(const struct connection *connection) {
    return connection->unsent.size || connection->writing.size;
}

/* Is also called, with an error, for a write that closing has cancelled. */
static void on_written(uv_write_t *write, int status) {
    struct connection *connection = CONTAINER_OF(write, struct connection, write);
    if (status < 0) connection->output_ended = true;
    wire_writer_free(&connection->writing);
}

static void write_later(struct connection *connection, size_t sent) {
    struct wire_writer *writing = &connection->writing;
    *writing = connection->unsent;
    connection->unsent = (struct wire_writer){0};
    uv_buf_t rest = {.base = writing->data + sent, .len = writing->size - sent};
    int error = uv_write(&connection->write, &connection->socket.stream, &rest, 1, on_written);
    if (error) on_written(&connection->write, error);
}

/* Nearly always the socket takes everything at once, and the buffer is kept for the next turn. */
static void send_unsent(struct connection *connection) {
    struct wire_writer *unsent = &connection->unsent;
    if (!connection->output_ended) {
        uv_buf_t all = {.base = unsent->data, .len = unsent->size};
        int sent = uv_try_write(&connection->socket.stream, &all, 1);
        if (sent == UV_EAGAIN) sent = 0;
        if (sent < 0)
            connection->output_ended = true;
        else if ((size_t)sent < unsent->size)
            write_later(connection, (size_t)sent);
    }
    unsent->size = 0;
    if (unsent->capacity > LARGEST_KEPT_BUFFER) wire_writer_free(unsent);
}

static const struct fault eviction = {
    FAULT_LIMIT, "the daemon is at its limit clients, and this game has the most connections"};

void connection_write(struct connection *connection) {
    struct client *client = connection->session.client;
    if (client && client->outbox.queued.failed)
        connection_dismiss(connection, &(struct fault){FAULT_LIMIT, "out of memory"});
    else if (client && connection->session.dismissed)
        end_session(connection);
    else if (client && client->evicted)
        connection_dismiss(connection, &eviction);
    client = connection->session.client;
    for (;;) {
        if (connection->unsent.size && !connection->writing.size) send_unsent(connection);
        if (has_output(connection) || !client) return;
        outbox_sent(&client->outbox);
        if (!client->outbox.queued.size) return;
        outbox_take(&client->outbox, &connection->unsent);
    }
}

/* Closing a socket with unread input can discard the error that was just sent. So the input is
 * drained first, for a while. */
static int review_leaving(struct connection *connection) {
    int left = LEAVE_GRACE - (int)(now_of(connection) - connection->active_at);
    if (!has_output(connection) && !connection->output_ended) {
        uv_shutdown(&connection->shutdown, &connection->socket.stream, NULL);
        connection->output_ended = true;
    }
    if (left > 0 && !(connection->output_ended && connection->input_ended)) {
        review_reading(connection);
        return left;
    }
    connection_close(connection);
    return 0;
}

/* A client that has finished sending still has its calls run, and if it listens, answered. */
static bool is_done(const struct connection *connection) {
    const struct session *session = &connection->session;
    if (!connection->peer_finished) return false;
    bool all_run = connection->input_ended && !connection->inbox.has_message &&
                   !connection->parsing && !session->unstarted_count;
    if (all_run && !session->open_count && !has_output(connection)) return true;
    if (!connection->remote && !os_peer_has_hung_up(&connection->socket.stream)) return false;
    return (all_run && !connection->remote) ||
           now_of(connection) - connection->active_at > LAST_CALLS_GRACE;
}

static int milliseconds_to_hello(struct connection *connection) {
    double seconds = engine_of(connection)->core.settings->limits.hello_seconds;
    int left = (int)(seconds * 1000) - (int)(now_of(connection) - connection->opened_at);
    if (left > 0) return left;
    struct fault fault;
    fault_format(&fault, FAULT_LIMIT, "no hello within the limit hello_seconds (%g)", seconds);
    connection_dismiss(connection, &fault);
    return 0;
}

static bool has_vanished(struct connection *connection) {
    if (!connection->remote ||
        now_of(connection) - connection->vanish_checked_at < TCP_CHECK_INTERVAL)
        return false;
    connection->vanish_checked_at = now_of(connection);
    return os_peer_has_vanished(&connection->socket.stream);
}

/* A socket that is not being read does not report its end, and a client that has died must fall
 * silent all the same. */
static void check_for_unread_end(struct connection *connection) {
    if (connection->is_reading || connection->peer_finished ||
        now_of(connection) - connection->finish_checked_at < FINISH_CHECK_INTERVAL)
        return;
    connection->finish_checked_at = now_of(connection);
    if (os_peer_has_finished(&connection->socket.stream)) note_peer_finished(connection);
}

int connection_review(struct connection *connection) {
    const struct session *session = &connection->session;
    if (!session->client) return review_leaving(connection);
    if (is_done(connection) || has_vanished(connection)) {
        connection_close(connection);
        return 0;
    }
    review_reading(connection);
    check_for_unread_end(connection);
    bool has_message = connection->inbox.has_message;
    bool congested = engine_is_congested(engine_of(connection));
    if ((has_message && can_run_calls(connection)) ||
        (session->progressed && !congested && !session_is_backed_up(session)))
        return 0;
    if (session->unstarted_count || (has_message && congested) || connection->peer_finished)
        return RETRY_INTERVAL;
    if (!connection->is_reading && session->greeted) return FINISH_CHECK_INTERVAL;
    if (!session->greeted) return milliseconds_to_hello(connection);
    return connection->remote ? TCP_CHECK_INTERVAL : CONNECTION_NO_DEADLINE;
}
