/* Where a daemon listens: the path of a Unix socket, or tcp://HOST:PORT. */
#pragma once

#include <stdbool.h>

#include "platform/sockets.h"
#include "protocol/fault.h"

enum { ADDRESS_PATH_SIZE = OS_LOCAL_PATH_SIZE };

struct address {
    bool is_tcp;
    char path[ADDRESS_PATH_SIZE];
    char host[256]; /* an IPv6 address without its brackets */
    char port[6];
};

/* With no text: $PINNA_SERVER, else $XDG_RUNTIME_DIR/pinna/socket, else a folder of the user's
 * own in the temp dir. */
bool address_parse(struct address *address, const char *text, struct fault *fault);

/* HOST:PORT, or [HOST]:PORT for IPv6. */
bool address_parse_tcp(struct address *address, const char *text, struct fault *fault);

/* The default socket, whatever $PINNA_SERVER says. */
bool address_of_user(struct address *address, struct fault *fault);
