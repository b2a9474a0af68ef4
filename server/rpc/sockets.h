/* All that the operating system is asked about sockets. Every descriptor here is non-blocking. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "protocol/address.h"

struct unix_acceptor {
    int socket;
    int lock; /* -1 if the socket came from a service manager, which then owns the path */
    char path[ADDRESS_PATH_SIZE];
};

/* Takes the socket that a service manager passed, or else makes one at `path`. Of several daemons
 * only one gets the path, and a stale socket there is replaced. */
bool unix_acceptor_open(struct unix_acceptor *acceptor, const char *path, struct fault *fault);
void unix_acceptor_close(struct unix_acceptor *acceptor);

enum { TCP_NAME_SIZE = 80 };

/* Returns the descriptor, or -1. `name` gets the HOST:PORT that was bound. */
int tcp_listen(const char *host_and_port, char name[TCP_NAME_SIZE], struct fault *fault);

/* No delay for small writes, and a peer that has vanished is noticed. */
void tcp_tune(int socket);

bool socket_peer_is_this_user(int socket);

/* Whether the peer has closed wholly, and not just its sending half. TCP cannot tell. */
bool socket_is_hung_up(int socket);

/* Keep-alive probes stop while data is unacknowledged, and a time-out on that data would also drop
 * a client that merely does not read. So this is asked now and then. */
bool tcp_peer_has_vanished(int socket);
