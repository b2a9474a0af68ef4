#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "rpc/sockets.h"

enum { STREAM = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, FIRST_PASSED_DESCRIPTOR = 3 };

static bool fail_errno(struct fault *fault, const char *subject) {
    fault_from_errno(fault, errno, subject);
    return false;
}

/* systemd's protocol for socket activation. */
static bool take_passed_socket(struct unix_acceptor *acceptor) {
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
    memcpy(acceptor->path, name.sun_path, sizeof acceptor->path);
    return true;
}

/* A missing folder is made private. The default one must be: in the temp dir anyone could have
 * made it first. A folder that the user chose is the user's business. */
static bool prepare_folder(const char *path, struct fault *fault) {
    char folder[ADDRESS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%s", path);
    char *slash = strrchr(folder, '/');
    if (!slash || slash == folder) return true;
    *slash = 0;
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        return fail_errno(fault, folder);
    struct address usual;
    if (!address_of_user(&usual, fault) || strcmp(usual.path, path) != 0) return true;
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return fail(fault, FAULT_DENIED, "%s is not a folder of this user's own", folder);
    return chmod(folder, S_IRWXU) == 0 || fail_errno(fault, folder);
}

static bool fail_in_use(struct fault *fault, const char *path) {
    return fail(fault, FAULT_IO, "a daemon is already running on %s", path);
}

static const char *lock_path(char out[PATH_MAX], const struct unix_acceptor *acceptor) {
    snprintf(out, PATH_MAX, "%s.lock", acceptor->path);
    return out;
}

static bool take_lock(struct unix_acceptor *acceptor, struct fault *fault) {
    char path[PATH_MAX];
    struct stat held, named;
    for (;;) {
        int lock = open(lock_path(path, acceptor), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW,
                        S_IRUSR | S_IWUSR);
        if (lock < 0) return fail_errno(fault, path);
        bool locked = flock(lock, LOCK_EX | LOCK_NB) == 0;
        /* A daemon that was leaving may have removed the file between the open and the lock. */
        if (locked && fstat(lock, &held) == 0 && stat(path, &named) == 0 &&
            held.st_ino == named.st_ino) {
            acceptor->lock = lock;
            return true;
        }
        close(lock);
        if (!locked) return fail_in_use(fault, acceptor->path);
    }
}

static bool remove_stale_socket(const struct sockaddr_un *name, struct fault *fault) {
    struct stat status;
    if (lstat(name->sun_path, &status) != 0) return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(fault, FAULT_IO, "%s exists, and is not a socket", name->sun_path);
    int probe = socket(AF_UNIX, STREAM, 0);
    if (probe < 0) return fail_errno(fault, name->sun_path);
    bool answers =
        connect(probe, (const struct sockaddr *)name, sizeof *name) == 0 || errno == EAGAIN;
    close(probe);
    if (answers) return fail_in_use(fault, name->sun_path);
    return unlink(name->sun_path) == 0 || fail_errno(fault, name->sun_path);
}

static bool bind_path(struct unix_acceptor *acceptor, struct fault *fault) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    memcpy(name.sun_path, acceptor->path, sizeof name.sun_path);
    if (!remove_stale_socket(&name, fault)) return false;
    acceptor->socket = socket(AF_UNIX, STREAM, 0);
    return (acceptor->socket >= 0 && fchmod(acceptor->socket, S_IRUSR | S_IWUSR) == 0 &&
            bind(acceptor->socket, (struct sockaddr *)&name, sizeof name) == 0 &&
            listen(acceptor->socket, SOMAXCONN) == 0) ||
           fail_errno(fault, acceptor->path);
}

bool unix_acceptor_open(struct unix_acceptor *acceptor, const char *path, struct fault *fault) {
    *acceptor = (struct unix_acceptor){.socket = -1, .lock = -1};
    if (take_passed_socket(acceptor)) return true;
    snprintf(acceptor->path, sizeof acceptor->path, "%s", path);
    if (prepare_folder(path, fault) && take_lock(acceptor, fault) && bind_path(acceptor, fault))
        return true;
    unix_acceptor_close(acceptor);
    return false;
}

void unix_acceptor_close(struct unix_acceptor *acceptor) {
    char path[PATH_MAX];
    if (acceptor->socket >= 0) close(acceptor->socket);
    if (acceptor->lock >= 0) {
        if (acceptor->socket >= 0) unlink(acceptor->path);
        unlink(lock_path(path, acceptor));
        close(acceptor->lock);
    }
    acceptor->socket = acceptor->lock = -1;
}

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

static void spell_name(int socket, char name[TCP_NAME_SIZE]) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[INET6_ADDRSTRLEN + 16] = "", port[8] = "";
    if (getsockname(socket, (struct sockaddr *)&bound, &size) == 0)
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(name, TCP_NAME_SIZE, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

int tcp_listen(const char *host_and_port, char name[TCP_NAME_SIZE], struct fault *fault) {
    struct address address;
    if (!address_parse_tcp(&address, host_and_port, fault)) return -1;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int error = getaddrinfo(address.host, address.port, &hints, &found), acceptor = -1;
    if (error) {
        fault_format(fault, FAULT_NOT_FOUND, "%s: %s", host_and_port, gai_strerror(error));
        return -1;
    }
    for (const struct addrinfo *one = found; one && acceptor < 0; one = one->ai_next) {
        acceptor = socket(one->ai_family, STREAM, 0);
        if (acceptor >= 0) set_option(acceptor, SOL_SOCKET, SO_REUSEADDR, 1);
        if (acceptor >= 0 && bind(acceptor, one->ai_addr, one->ai_addrlen) == 0 &&
            listen(acceptor, SOMAXCONN) == 0)
            break;
        fail_errno(fault, host_and_port);
        if (acceptor >= 0) close(acceptor);
        acceptor = -1;
    }
    freeaddrinfo(found);
    if (acceptor >= 0) spell_name(acceptor, name);
    return acceptor;
}

void tcp_tune(int socket) {
    enum { QUIET_SECONDS = 5, PROBE_SECONDS = 2, PROBES = 5 };
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, QUIET_SECONDS);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, PROBES);
}

bool tcp_peer_has_vanished(int socket) {
    enum { SILENT_MILLISECONDS = 15000, RETRIES = 3 };
    struct tcp_info info;
    socklen_t size = sizeof info;
    return getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           (info.tcpi_retransmits >= RETRIES || info.tcpi_probes >= RETRIES) &&
           info.tcpi_last_ack_recv > SILENT_MILLISECONDS;
}

bool socket_peer_is_this_user(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

bool socket_is_hung_up(int socket) {
    struct pollfd state = {.fd = socket};
    return poll(&state, 1, 0) == 1 && (state.revents & (POLLHUP | POLLERR));
}
