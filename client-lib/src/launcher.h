/* The launcher: finds pinnad and starts it when there is no daemon to connect to.
 *
 * A shared daemon listens at the address that nobody answered. Clients that race each start one;
 * the daemons settle it among themselves with a lock, and all but one exit. A private daemon
 * listens in a fresh folder, which is removed as soon as the client has connected, and exits when
 * its lifeline, a channel to this process, closes. Both kinds log to SOCKET.log. */
#pragma once

#include <pinna.h>

#include "platform/process.h"
#include "protocol/address.h"

struct launcher {
    int start; /* a PINNA_START_ value */
    char *program;
    char **arguments;      /* ends with NULL */
    os_process go_between; /* the short-lived process that starts the daemon */
    int lifeline; /* tells when the daemon has exited; a private one exits when it is closed */
    bool is_starting;
    char private_socket[ADDRESS_PATH_SIZE]; /* empty once its folder is gone */
    int log;                                /* the stderr of a daemon that is starting */
    int64_t log_start;                      /* what lies before is from earlier daemons */
};

/* False when out of memory. Call launcher_free() even then. */
bool launcher_init(struct launcher *launcher, const pinna_connect_options *options);
void launcher_free(struct launcher *launcher);

/* Does not wait. For a private daemon, also sets `address` and ends the previous daemon. */
bool launcher_start(struct launcher *launcher, struct address *address, struct fault *fault);

/* Whether a daemon has been started, has not exited, and is yet to be connected to. */
bool launcher_is_starting(const struct launcher *launcher);

void launcher_note_connected(struct launcher *launcher);

/* The last line that the daemon logged, or "". */
void launcher_last_log_line(const struct launcher *launcher, char *line, size_t size);
