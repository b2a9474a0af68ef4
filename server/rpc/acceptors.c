#include "rpc/acceptors.h"

#include "base/log.h"
#include "model/core/descriptor_budget.h"
#include "model/engine.h"
#include "protocol/address.h"
#include "rpc/connection.h"

enum { SPARE_STRANGERS = 64 };

/* A stranger is a connection that has not said hello, and does not count against the limit on
 * clients. When there are too many the oldest goes, so they cannot keep a real client out. */
static void make_room_for_stranger(struct acceptors *all, bool remote) {
    struct connection *oldest = NULL;
    int64_t count = 0;
    LIST_EACH(link, all->connections) {
        struct connection *connection = CONTAINER_OF(link, struct connection, link);
        const struct session *session = &connection->session;
        if (connection->remote != remote || (session->greeted && session->client)) continue;
        if (!oldest || connection->opened_at < oldest->opened_at) oldest = connection;
        count++;
    }
    struct descriptor_budget budget = descriptor_budget();
    int64_t most = MIN(all->sessions->engine->core.settings->limits.clients + SPARE_STRANGERS,
                       MAX(budget.clients - all->sessions->greeted_count, 0) + budget.strangers);
    if (!oldest || count < most) return;
    connection_dismiss(oldest, &(struct fault){FAULT_LIMIT, "the daemon is at its limit clients"});
    connection_write(oldest);
    connection_close(oldest);
}

static void on_arrival(void *context, struct os_acceptor *acceptor, enum os_arrival arrival) {
    struct acceptors *all = context;
    bool remote = acceptor == all->remote;
    if (arrival == OS_ARRIVAL_OUT_OF_DESCRIPTORS) {
        connection_turn_away(acceptor,
                             &(struct fault){FAULT_LIMIT, "the daemon is out of descriptors"});
    } else if (arrival == OS_ARRIVAL_OTHER_USER) {
        log_line("refused a connection from another user");
        connection_turn_away(acceptor,
                             &(struct fault){FAULT_DENIED, "this daemon is another user's"});
    } else {
        make_room_for_stranger(all, remote);
        struct connection *connection = connection_open(all->sessions, acceptor, remote);
        if (connection) list_append(all->connections, &connection->link);
    }
}

/* `address` is what the user asked for. Is false. */
static bool explain(const struct os_bind_failure *failure, const char *address,
                    struct fault *fault) {
    const char *text = failure->text;
    switch (failure->cause) {
    case OS_BIND_UNKNOWN_HOST: return fail(fault, FAULT_NOT_FOUND, "%s: %s", address, text);
    case OS_BIND_IN_USE: return fail(fault, FAULT_IO, "a daemon is already running on %s", text);
    case OS_BIND_NOT_A_SOCKET: return fail(fault, FAULT_IO, "%s exists, and is not a socket", text);
    case OS_BIND_FOREIGN_FOLDER:
        return fail(fault, FAULT_DENIED, "%s is not a folder of this user's own", text);
    case OS_BIND_SYSTEM_ERROR: break;
    }
    fault_from_errno(fault, failure->error, *text ? text : address);
    return false;
}

static bool bind_tcp(struct acceptors *acceptors, const struct wire_settings *settings,
                     struct fault *fault) {
    struct address address;
    struct os_bind_failure failure;
    if (!token_load(acceptors->token, settings->token_file, fault) ||
        !address_parse_tcp(&address, settings->tcp, fault))
        return false;
    acceptors->remote = os_acceptor_bind_tcp(address.host, address.port, &failure);
    return acceptors->remote || explain(&failure, settings->tcp, fault);
}

bool acceptors_bind(struct acceptors *acceptors, const struct wire_settings *settings,
                    struct fault *fault) {
    struct os_bind_failure failure;
    *acceptors = (struct acceptors){.local = os_acceptor_bind_local(settings->socket, &failure)};
    if (!acceptors->local) return explain(&failure, settings->socket, fault);
    if (!settings->tcp || bind_tcp(acceptors, settings, fault)) return true;
    acceptors_close(acceptors);
    return false;
}

void acceptors_start(struct acceptors *acceptors, uv_loop_t *loop, struct sessions *sessions,
                     struct link *connections) {
    acceptors->sessions = sessions;
    acceptors->connections = connections;
    sessions->token = *acceptors->token ? acceptors->token : NULL;
    os_acceptor_start(acceptors->local, loop, on_arrival, acceptors);
    if (acceptors->remote) os_acceptor_start(acceptors->remote, loop, on_arrival, acceptors);
}

void acceptors_close(struct acceptors *acceptors) {
    os_acceptor_close(acceptors->local);
    os_acceptor_close(acceptors->remote);
    acceptors->local = acceptors->remote = NULL;
}
