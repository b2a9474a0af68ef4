/* uv_listen() is not used here: out of descriptors, it hangs up on clients without telling them
 * why. Nor can libuv bind a path that is private from its first moment. */
#include "platform/acceptor.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "platform/files.h"

enum {
    STREAM = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC,
    FIRST_PASSED_DESCRIPTOR = 3,
    ACCEPTS_A_TURN = 32,
};

struct os_acceptor {
    uv_poll_t poll;
    os_arrival_callback *callback; /* NULL until started */
    void *context;
    bool is_tcp;
    int socket;
    int arrived; /* the client that the callback is told of */
    int spare;   /* closed to have a descriptor for telling a client that there are no more */
    int lock;    /* -1 unless the path is this daemon's to remove */
    struct os_file_status bound; /* of the path */
    char name[OS_LOCAL_PATH_SIZE], lock_path[OS_LOCAL_PATH_SIZE + 8];
};

static bool fail(struct os_bind_failure *failure, int cause, const char *text) {
    *failure = (struct os_bind_failure){.cause = cause, .error = errno};
    snprintf(failure->text, sizeof failure->text, "%s", text);
    return false;
}

static bool fail_errno(struct os_bind_failure *failure, const char *path) {
    return fail(failure, OS_BIND_SYSTEM_ERROR, path);
}

static int open_spare(void) {
    return os_open("/dev/null", OS_READ);
}

static struct os_acceptor *create(bool is_tcp) {
    struct os_acceptor *acceptor = malloc(sizeof *acceptor);
    if (acceptor)
        *acceptor = (struct os_acceptor){
            .is_tcp = is_tcp, .socket = -1, .arrived = -1, .spare = open_spare(), .lock = -1};
    return acceptor;
}

/* systemd's protocol for socket activation. The path stays systemd's. */
static bool take_passed_socket(struct os_acceptor *acceptor) {
    const char *process = getenv("LISTEN_PID"), *count = getenv("LISTEN_FDS");
    struct sockaddr_un name = {0};
    socklen_t size = sizeof name - 1;
    if (!process || !count || strtol(process, NULL, 10) != getpid() ||
        strtol(count, NULL, 10) < 1 ||
        getsockname(FIRST_PASSED_DESCRIPTOR, (struct sockaddr *)&name, &size) != 0 ||
        name.sun_family != AF_UNIX)
        return false;
    acceptor->socket = FIRST_PASSED_DESCRIPTOR;
    fcntl(acceptor->socket, F_SETFD, FD_CLOEXEC);
    fcntl(acceptor->socket, F_SETFL, O_NONBLOCK);
    memcpy(acceptor->name, name.sun_path, sizeof acceptor->name);
    return true;
}

/* A missing folder is made private. The default folder is also checked, since in the temp dir
 * anyone could have made it first. A folder that the user chose is the user's business. */
static bool prepare_folder(const char *path, struct os_bind_failure *failure) {
    char folder[OS_LOCAL_PATH_SIZE], usual[OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%s", path);
    char *slash = strrchr(folder, '/');
    if (!slash || slash == folder) return true;
    *slash = 0;
    struct os_file_status status;
    if ((!os_folder_create(folder) && errno != EEXIST) || !os_link_status(folder, &status))
        return fail_errno(failure, folder);
    os_default_local_path(usual, sizeof usual);
    if (strcmp(usual, path) != 0) return true;
    if (status.kind != OS_FILE_FOLDER || !status.is_this_users)
        return fail(failure, OS_BIND_FOREIGN_FOLDER, folder);
    return chmod(folder, S_IRWXU) == 0 || fail_errno(failure, folder);
}

static bool take_lock(struct os_acceptor *acceptor, struct os_bind_failure *failure) {
    const char *path = acceptor->lock_path;
    struct os_file_status held, named;
    for (;;) {
        int lock = os_open(path, OS_READ | OS_WRITE | OS_CREATE | OS_PRIVATE | OS_NO_LINKS);
        if (lock < 0) return fail_errno(failure, path);
        bool locked = flock(lock, LOCK_EX | LOCK_NB) == 0;
        /* A daemon that was leaving may have removed the file between the open and the lock. */
        if (locked && os_file_status(lock, &held) && os_path_status(path, &named) &&
            held.inode == named.inode) {
            acceptor->lock = lock;
            return true;
        }
        close(lock);
        if (!locked) return fail(failure, OS_BIND_IN_USE, acceptor->name);
    }
}

static bool remove_stale_socket(const struct sockaddr_un *name, struct os_bind_failure *failure) {
    struct os_file_status status;
    if (!os_link_status(name->sun_path, &status)) return true;
    if (status.kind != OS_FILE_SOCKET) return fail(failure, OS_BIND_NOT_A_SOCKET, name->sun_path);
    int probe = socket(AF_UNIX, STREAM, 0);
    if (probe < 0) return fail_errno(failure, name->sun_path);
    bool answers =
        connect(probe, (const struct sockaddr *)name, sizeof *name) == 0 || errno == EAGAIN;
    close(probe);
    if (answers) return fail(failure, OS_BIND_IN_USE, name->sun_path);
    return os_remove(name->sun_path) || fail_errno(failure, name->sun_path);
}

static bool bind_path(struct os_acceptor *acceptor, struct os_bind_failure *failure) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    memcpy(name.sun_path, acceptor->name, sizeof name.sun_path);
    if (!remove_stale_socket(&name, failure)) return false;
    acceptor->socket = socket(AF_UNIX, STREAM, 0);
    return (acceptor->socket >= 0 && fchmod(acceptor->socket, S_IRUSR | S_IWUSR) == 0 &&
            bind(acceptor->socket, (struct sockaddr *)&name, sizeof name) == 0 &&
            os_link_status(acceptor->name, &acceptor->bound) &&
            listen(acceptor->socket, SOMAXCONN) == 0) ||
           fail_errno(failure, acceptor->name);
}

struct os_acceptor *os_acceptor_bind_local(const char *path, struct os_bind_failure *failure) {
    struct os_acceptor *acceptor = create(false);
    if (!acceptor) return fail_errno(failure, path), NULL;
    if (take_passed_socket(acceptor)) return acceptor;
    snprintf(acceptor->name, sizeof acceptor->name, "%s", path);
    snprintf(acceptor->lock_path, sizeof acceptor->lock_path, "%s.lock", path);
    if (prepare_folder(path, failure) && take_lock(acceptor, failure) &&
        bind_path(acceptor, failure))
        return acceptor;
    os_acceptor_close(acceptor);
    return NULL;
}

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

static bool bind_address(struct os_acceptor *acceptor, const struct addrinfo *address) {
    acceptor->socket = socket(address->ai_family, STREAM, 0);
    if (acceptor->socket < 0) return false;
    set_option(acceptor->socket, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bind(acceptor->socket, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(acceptor->socket, SOMAXCONN) != 0)
        os_close(&acceptor->socket);
    return acceptor->socket >= 0;
}

static void name_bound_address(struct os_acceptor *acceptor) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[INET6_ADDRSTRLEN + 16] = "", port[8] = "";
    if (getsockname(acceptor->socket, (struct sockaddr *)&bound, &size) == 0)
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(acceptor->name, sizeof acceptor->name, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host,
             port);
}

struct os_acceptor *os_acceptor_bind_tcp(const char *host, const char *port,
                                         struct os_bind_failure *failure) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int error = getaddrinfo(host, port, &hints, &found);
    if (error) return fail(failure, OS_BIND_UNKNOWN_HOST, gai_strerror(error)), NULL;
    struct os_acceptor *acceptor = create(true);
    bool bound = false;
    for (const struct addrinfo *one = found; acceptor && one && !bound; one = one->ai_next)
        bound = bind_address(acceptor, one);
    if (!bound) fail_errno(failure, "");
    freeaddrinfo(found);
    if (!bound) return os_acceptor_close(acceptor), NULL;
    name_bound_address(acceptor);
    return acceptor;
}

const char *os_acceptor_name(const struct os_acceptor *acceptor) {
    return acceptor->name;
}

static bool take_arrival(struct os_acceptor *acceptor) {
    acceptor->arrived = accept4(acceptor->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    return acceptor->arrived >= 0;
}

static void refuse_for_descriptors(struct os_acceptor *acceptor) {
    os_close(&acceptor->spare);
    if (take_arrival(acceptor))
        acceptor->callback(acceptor->context, acceptor, OS_ARRIVAL_OUT_OF_DESCRIPTORS);
    acceptor->spare = open_spare();
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct os_acceptor *acceptor = poll->data;
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        if (!take_arrival(acceptor)) {
            if (errno == EMFILE || errno == ENFILE) refuse_for_descriptors(acceptor);
            return;
        }
        bool is_welcome = acceptor->is_tcp || os_peer_is_this_user(acceptor->arrived);
        acceptor->callback(acceptor->context, acceptor,
                           is_welcome ? OS_ARRIVAL_WELCOME : OS_ARRIVAL_OTHER_USER);
    }
}

void os_acceptor_start(struct os_acceptor *acceptor, uv_loop_t *loop, os_arrival_callback *callback,
                       void *context) {
    acceptor->callback = callback;
    acceptor->context = context;
    uv_poll_init_socket(loop, &acceptor->poll, acceptor->socket);
    acceptor->poll.data = acceptor;
    uv_poll_start(&acceptor->poll, UV_READABLE, on_readable);
}

/* No delay for small writes, and a peer that has vanished is noticed. */
static void tune_tcp(int socket) {
    enum { QUIET_SECONDS = 5, PROBE_SECONDS = 2, PROBES = 5 };
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, QUIET_SECONDS);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, PROBES);
}

bool os_acceptor_accept(struct os_acceptor *acceptor, union os_stream *stream) {
    int error;
    if (acceptor->is_tcp) {
        tune_tcp(acceptor->arrived);
        uv_tcp_init(acceptor->poll.loop, &stream->tcp);
        error = uv_tcp_open(&stream->tcp, acceptor->arrived);
    } else {
        uv_pipe_init(acceptor->poll.loop, &stream->pipe, false);
        error = uv_pipe_open(&stream->pipe, acceptor->arrived);
    }
    if (error) os_close(&acceptor->arrived);
    return !error;
}

void os_acceptor_turn_away(struct os_acceptor *acceptor, const void *bytes, size_t size) {
    os_send(acceptor->arrived, bytes, size);
    os_close(&acceptor->arrived);
}

static void on_closed(uv_handle_t *poll) {
    free(poll->data);
}

/* Another daemon, or systemd, may have put a file of its own at the path since. The file must still
 * be open, so that its number cannot have gone to a new one. */
static void remove_if_same(const char *path, const struct os_file_status *own) {
    struct os_file_status now;
    if (os_link_status(path, &now) && now.device == own->device && now.inode == own->inode)
        os_remove(path);
}

void os_acceptor_close(struct os_acceptor *acceptor) {
    if (!acceptor) return;
    if (acceptor->callback) uv_close((uv_handle_t *)&acceptor->poll, on_closed);
    struct os_file_status lock;
    if (acceptor->lock >= 0 && os_file_status(acceptor->lock, &lock)) {
        remove_if_same(acceptor->name, &acceptor->bound);
        remove_if_same(acceptor->lock_path, &lock);
    }
    os_close(&acceptor->socket);
    os_close(&acceptor->lock);
    os_close(&acceptor->spare);
    if (!acceptor->callback) free(acceptor);
}
