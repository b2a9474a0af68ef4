/* Where clients arrive: the Unix socket, and TCP if it is on. */
#pragma once

#include <uv.h>

#include "protocol/schema.h"
#include "rpc/sockets.h"
#include "rpc/token.h"

struct acceptor {
    uv_poll_t poll;
    struct acceptors *all;
    int socket; /* -1 when off */
};

struct acceptors {
    struct unix_acceptor path;
    char tcp_name[TCP_NAME_SIZE], token[TOKEN_SIZE];
    struct acceptor local, remote;
    int spare_descriptor; /* given up to tell a client that there are no more */
    struct sessions *sessions;
    struct link *connections;
};

/* Binds the sockets. This comes before the device is opened, so that a second daemon leaves early.
 */
bool acceptors_bind(struct acceptors *acceptors, const struct wire_settings *settings,
                    struct fault *fault);

/* From now on, new connections are added to the list. */
void acceptors_start(struct acceptors *acceptors, struct sessions *sessions,
                     struct link *connections);

/* Frees the path for the next daemon. */
void acceptors_close(struct acceptors *acceptors);
