/* A client's state, and the lock that guards all of it.
 *
 * The library has no thread, so everything happens inside the game's own calls. Each of these uses
 * only those after it: api/ and the generated setters build parameters; wait.c sleeps for answers;
 * send.c buffers calls; connection.c keeps the socket alive; incoming.c reads it; leases.c keeps
 * handles in stock; handshake.c says hello; clocks.c follows the time. */
#pragma once

#include "events.h"
#include "launcher.h"
#include "outgoing.h"
#include "platform/mutex.h"
#include "platform/sockets.h"
#include "platform/wait.h"
#include "protocol/scan.h"
#include "requests.h"

enum connection_state {
    CONNECTION_DOWN,        /* until `retry_at` */
    CONNECTION_CONNECTING,  /* until the socket connects, or `retry_at` */
    CONNECTION_HANDSHAKING, /* until hello and the first lease are answered */
    CONNECTION_UP,
};

struct connection {
    enum connection_state state;
    int socket;
    bool is_remote; /* never changes, so it is read without the lock */
    struct address address;
    struct os_endpoint endpoints[OS_ENDPOINTS_MAX];
    int endpoint_count, next_endpoint;
    pinna_params hello;
    double retry_at, launch_at;
    int launches; /* before the first connection */
    bool has_been_up;
    bool is_refused;      /* the daemon has said no, and the socket is yet to be closed */
    bool is_outdated;     /* the daemon is refused for being older than this library */
    bool has_own_address; /* `address` has this library's version added to it */
    bool has_given_up;    /* a first connection need not be tried again */
    pinna_error failure;  /* why the connection is not up */
};

struct incoming {
    struct wire_writer bytes;
    struct wire_scan scan;
};

struct leases {
    uint64_t *handles; /* a ring */
    uint32_t first, count, capacity;
    uint32_t wanted; /* less than the capacity if the daemon will not lease so many */
    bool is_asking;
    double ask_at; /* after a refusal, not before this */
};

/* The mixer's clock and the game's, against the system's. */
struct clocks {
    int64_t mixer_time;
    double mixer_time_at;
    bool is_asking;
    bool has_frame_time; /* this frame's moves have their stamp */
    double game_offset;
};

/* A thread that sleeps in a call that waits. */
struct waiter {
    int bell;
    struct waiter *next;
};

struct pinna_client {
    struct os_mutex lock;
    struct connection connection;
    struct launcher launcher;
    struct outgoing outgoing;
    struct incoming incoming;
    struct requests requests;
    struct leases leases;
    struct events events;
    struct clocks clocks;
    pinna_info info;
    size_t message_bytes; /* the daemon's limit */
    bool has_reported_busy;
    struct os_watch watch; /* behind pinna_descriptor() */
    struct waiter *waiters;
    bool needs_wake;    /* something has happened that a waiter may be waiting for */
    pinna_client *next; /* in the list of forks.c */
};

static inline bool client_is_remote(const pinna_client *client) {
    return client && client->connection.is_remote;
}

static inline bool client_is_up(const pinna_client *client) {
    return client->connection.state == CONNECTION_UP;
}

static inline bool client_wants_to_write(const pinna_client *client) {
    return client->outgoing.is_behind || client->connection.state == CONNECTION_CONNECTING;
}

/* When the connection next needs attention even if the socket is silent, or 0. */
static inline double client_next_retry(const pinna_client *client) {
    return client->connection.state <= CONNECTION_CONNECTING ? client->connection.retry_at : 0;
}

static inline void client_lock(pinna_client *client) {
    os_mutex_lock(&client->lock);
}

/* If `needs_wake`, wakes every waiter but `self`. Also updates what pinna_descriptor() watches. */
void client_wake_waiters(pinna_client *client, const struct waiter *self);

static inline void client_unlock(pinna_client *client) {
    if (client->needs_wake || client->watch.descriptor >= 0) client_wake_waiters(client, NULL);
    os_mutex_unlock(&client->lock);
}

/* Buffers a request, however full the buffer. `leased` is added as its handle unless it is 0.
 * NULL when out of memory. */
struct request *client_request(pinna_client *client, const char *method, const pinna_params *params,
                               const struct request *request, uint64_t leased);
