/* The daemon's listening sockets. An acceptor hands each arriving client over as a libuv stream.
 *
 * The local acceptor is a Unix socket that only this user may reach; the other kind is TCP. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "platform/sockets.h"

struct os_acceptor;

union os_stream {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_pipe_t pipe;
    uv_tcp_t tcp;
};

struct os_bind_failure {
    enum {
        OS_BIND_SYSTEM_ERROR, /* `error` is an errno */
        OS_BIND_UNKNOWN_HOST, /* `text` is the resolver's message */
        OS_BIND_IN_USE,
        OS_BIND_NOT_A_SOCKET,
        OS_BIND_FOREIGN_FOLDER,
    } cause;
    int error;
    char text[OS_LOCAL_PATH_SIZE + 8]; /* the path at fault; empty for TCP */
};

/* Takes the socket that a service manager passed, or else makes one at `path`. Of several daemons
 * only one gets the path, and a stale socket there is replaced. NULL on failure. */
struct os_acceptor *os_acceptor_bind_local(const char *path, struct os_bind_failure *failure);
struct os_acceptor *os_acceptor_bind_tcp(const char *host, const char *port,
                                         struct os_bind_failure *failure);

/* The path, or the HOST:PORT that was bound. */
const char *os_acceptor_name(const struct os_acceptor *acceptor);

enum os_arrival { OS_ARRIVAL_WELCOME, OS_ARRIVAL_OTHER_USER, OS_ARRIVAL_OUT_OF_DESCRIPTORS };

/* Is called for each client, and must call one of the two functions below. */
typedef void os_arrival_callback(void *context, struct os_acceptor *acceptor,
                                 enum os_arrival arrival);
void os_acceptor_start(struct os_acceptor *acceptor, uv_loop_t *loop, os_arrival_callback *callback,
                       void *context);

/* Makes `stream` the connection to a welcome client. Even after a failure, uv_close() it. */
bool os_acceptor_accept(struct os_acceptor *acceptor, union os_stream *stream);

/* Sends the client as many of the bytes as can go at once, and hangs up. */
void os_acceptor_turn_away(struct os_acceptor *acceptor, const void *bytes, size_t size);

/* Frees the path for the next daemon at once, and the memory on the loop's next turn. NULL is
 * harmless. */
void os_acceptor_close(struct os_acceptor *acceptor);
