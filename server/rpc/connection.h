/* One client's socket: it reads messages for the session, and writes the client's outbox.
 *
 * Nothing here blocks. When the session cannot take a call the connection stops reading, and the
 * client is slowed by its own socket. */
#pragma once

#include "api/session.h"
#include "platform/acceptor.h"
#include "rpc/inbox.h"

struct connection {
    struct link link;
    union os_stream socket;
    bool remote;
    struct session session; /* has no client once the connection is closing */
    struct inbox inbox;
    struct parse_job *parsing;  /* a large message, on a worker */
    struct wire_writer unsent;  /* not yet offered to the socket */
    struct wire_writer writing; /* did not go at once, and is libuv's until the rest has gone */
    uv_write_t write;
    uv_shutdown_t shutdown;
    bool is_reading;
    bool peer_finished; /* the client will send no more, though some may lie unread */
    bool input_ended;   /* and all of it has been read */
    bool output_ended;  /* nothing more can reach the client */
    uint64_t opened_at, active_at, finish_checked_at,
        vanish_checked_at; /* the loop's milliseconds */
};

/* Accepts the client that has arrived. NULL if it had to be turned away. */
struct connection *connection_open(struct sessions *sessions, struct os_acceptor *acceptor,
                                   bool remote);

/* Removes the connection from its list. Its memory is freed on a later turn. */
void connection_close(struct connection *connection);

/* Runs the client's calls for one time slice. Returns true if that was not enough. */
bool connection_serve(struct connection *connection);

/* Sends what is in the client's outbox. */
void connection_write(struct connection *connection);

/* Ends the session with an `error` event, asked for or not; the socket closes once that is out. */
void connection_dismiss(struct connection *connection, const struct fault *fault);

/* Sends the client that has arrived an `error` event, and hangs up. */
void connection_turn_away(struct os_acceptor *acceptor, const struct fault *fault);

enum { CONNECTION_NO_DEADLINE = INT32_MAX };

/* Applies the deadlines, which may close the connection. Returns the milliseconds until it next
 * needs a turn. */
int connection_review(struct connection *connection);
