#include "rpc/acceptors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "model/engine.h"
#include "rpc/connection.h"

enum { ACCEPTS_A_TURN = 32, SPARE_STRANGERS = 64 };

static int accept_one(int acceptor) {
    return accept4(acceptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

static int open_spare(void) {
    return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void refuse_for_descriptors(struct acceptor *acceptor) {
    struct acceptors *all = acceptor->all;
    if (all->spare_descriptor >= 0) close(all->spare_descriptor);
    int socket = accept_one(acceptor->socket);
    if (socket >= 0)
        connection_turn_away(socket,
                             &(struct fault){FAULT_LIMIT, "the daemon is out of descriptors"});
    all->spare_descriptor = open_spare();
}

/* Connections that have not been greeted count against no client's place. When there are too
 * many the oldest goes, so they cannot keep a real client out. */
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
    if (!oldest || count < all->sessions->engine->settings->limits.clients + SPARE_STRANGERS)
        return;
    connection_dismiss(oldest, &(struct fault){FAULT_LIMIT, "the daemon is at its limit clients"});
    connection_write(oldest);
    connection_close(oldest);
}

static void admit(struct acceptors *all, int socket, bool remote) {
    if (remote) {
        tcp_tune(socket);
    } else if (!socket_peer_is_this_user(socket)) {
        log_line("refused a connection from another user");
        connection_turn_away(socket,
                             &(struct fault){FAULT_DENIED, "this daemon is another user's"});
        return;
    }
    make_room_for_stranger(all, remote);
    struct connection *connection = connection_open(all->sessions, socket, remote);
    if (connection)
        list_append(all->connections, &connection->link);
    else
        connection_turn_away(socket, &(struct fault){FAULT_LIMIT, "out of memory"});
}

static void on_arrival(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct acceptor *acceptor = CONTAINER_OF(poll, struct acceptor, poll);
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        int socket = accept_one(acceptor->socket);
        if (socket < 0) {
            if (errno == EMFILE || errno == ENFILE) refuse_for_descriptors(acceptor);
            return;
        }
        admit(acceptor->all, socket, acceptor == &acceptor->all->remote);
    }
}

bool acceptors_bind(struct acceptors *acceptors, const struct wire_settings *settings,
                    struct fault *fault) {
    *acceptors =
        (struct acceptors){.local.socket = -1, .remote.socket = -1, .spare_descriptor = -1};
    if (!unix_acceptor_open(&acceptors->path, settings->socket, fault)) return false;
    acceptors->local.socket = acceptors->path.socket;
    acceptors->spare_descriptor = open_spare();
    if (!settings->tcp) return true;
    if (token_load(acceptors->token, settings->token_file, fault))
        acceptors->remote.socket = tcp_listen(settings->tcp, acceptors->tcp_name, fault);
    if (acceptors->remote.socket < 0) acceptors_close(acceptors);
    return acceptors->remote.socket >= 0;
}

static void start(struct acceptor *acceptor, struct acceptors *all) {
    if (acceptor->socket < 0) return;
    acceptor->all = all;
    uv_poll_init_socket(all->sessions->engine->loop, &acceptor->poll, acceptor->socket);
    uv_poll_start(&acceptor->poll, UV_READABLE, on_arrival);
}

void acceptors_start(struct acceptors *acceptors, struct sessions *sessions,
                     struct link *connections) {
    acceptors->sessions = sessions;
    acceptors->connections = connections;
    sessions->token = *acceptors->token ? acceptors->token : NULL;
    start(&acceptors->local, acceptors);
    start(&acceptors->remote, acceptors);
}

void acceptors_close(struct acceptors *acceptors) {
    if (acceptors->local.all) uv_close((uv_handle_t *)&acceptors->local.poll, NULL);
    if (acceptors->remote.all) uv_close((uv_handle_t *)&acceptors->remote.poll, NULL);
    unix_acceptor_close(&acceptors->path);
    if (acceptors->remote.socket >= 0) close(acceptors->remote.socket);
    if (acceptors->spare_descriptor >= 0) close(acceptors->spare_descriptor);
}
