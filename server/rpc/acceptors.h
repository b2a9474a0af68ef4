/* Where clients arrive: the local socket, and TCP if it is on. Each client that may come in gets a
 * connection; the others are told why not. */
#pragma once

#include "platform/acceptor.h"
#include "protocol/schema.h"
#include "rpc/token.h"

struct acceptors {
    struct os_acceptor *local, *remote; /* `remote` is NULL when TCP is off */
    char token[TOKEN_SIZE];
    struct sessions *sessions;
    struct link *connections;
};

/* Call before the audio device is opened, so that a second daemon leaves early. */
bool acceptors_bind(struct acceptors *acceptors, const struct wire_settings *settings,
                    struct fault *fault);

/* From now on, new connections are added to the list. */
void acceptors_start(struct acceptors *acceptors, uv_loop_t *loop, struct sessions *sessions,
                     struct link *connections);

/* Frees the path for the next daemon. */
void acceptors_close(struct acceptors *acceptors);
