#include "platform/sockets.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "platform/descriptors_linux.h"
#include "platform/files.h"

enum {
    SEND_BUFFER_BYTES = 1 << 20, /* so that a large frame still goes in one write */
    KEEPALIVE_SECONDS = 5,
    DEAD_PEER_MILLISECONDS = 30000,
};

_Static_assert(sizeof((struct os_endpoint *)0)->address >= sizeof(struct sockaddr_storage) &&
                   sizeof((struct sockaddr_un *)0)->sun_path == OS_LOCAL_PATH_SIZE,
               "an address must fit");

void os_default_local_path(char *path, size_t size) {
    const char *runtime = getenv("XDG_RUNTIME_DIR"), *temp = getenv("TMPDIR");
    if (runtime && *runtime)
        snprintf(path, size, "%s/pinna/socket", runtime);
    else
        snprintf(path, size, "%s/pinna-%u/socket", temp && *temp ? temp : "/tmp", geteuid());
}

int os_resolve_local(const char *path, struct os_endpoint *endpoint) {
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    snprintf(local.sun_path, sizeof local.sun_path, "%s", path);
    memcpy(endpoint->address, &local, sizeof local);
    endpoint->length = sizeof local;
    return 1;
}

int os_resolve_tcp(const char *host, const char *port,
                   struct os_endpoint endpoints[OS_ENDPOINTS_MAX], const char **why) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int status = getaddrinfo(host, port, &hints, &found), count = 0;
    if (status) {
        *why = gai_strerror(status);
        return 0;
    }
    for (struct addrinfo *one = found; one && count < OS_ENDPOINTS_MAX; one = one->ai_next) {
        memcpy(&endpoints[count].address, one->ai_addr, one->ai_addrlen);
        endpoints[count++].length = one->ai_addrlen;
    }
    freeaddrinfo(found);
    return count;
}

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

int os_dial(const struct os_endpoint *endpoint) {
    struct sockaddr_storage address;
    memcpy(&address, endpoint->address, sizeof address);
    int family = address.ss_family;
    int line = above_standard(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (line < 0) return -1;
    if (family == AF_UNIX) {
        set_option(line, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER_BYTES);
    } else {
        set_option(line, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(line, SOL_SOCKET, SO_KEEPALIVE, 1);
        set_option(line, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_SECONDS);
        set_option(line, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_SECONDS);
        set_option(line, IPPROTO_TCP, TCP_USER_TIMEOUT, DEAD_PEER_MILLISECONDS);
    }
    if (connect(line, (const struct sockaddr *)&address, endpoint->length) && errno != EINPROGRESS)
        os_close(&line);
    return line;
}

int os_dial_result(int socket) {
    if (poll(&(struct pollfd){socket, POLLOUT, 0}, 1, 0) <= 0) return EINPROGRESS;
    int error = 0;
    return getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) ? errno
                                                                                        : error;
}

bool os_peer_is_this_user(int socket) {
    struct ucred peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static ssize_t after_failed_transfer(void) {
    return errno == EAGAIN || errno == EINTR || errno == ENOBUFS || errno == ENOMEM ? 0 : -1;
}

ptrdiff_t os_send(int socket, const void *bytes, size_t size) {
    ssize_t sent = send(socket, bytes, size, MSG_NOSIGNAL);
    return sent < 0 ? after_failed_transfer() : sent;
}

ptrdiff_t os_receive(int socket, void *bytes, size_t size) {
    ssize_t received = recv(socket, bytes, size, 0);
    if (received < 0) return after_failed_transfer();
    return received ? received : -1;
}

int os_udp_open_loopback(int *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int udp = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (udp >= 0 && bind(udp, (struct sockaddr *)&address, size) == 0 &&
        getsockname(udp, (struct sockaddr *)&address, &size) == 0)
        *port = ntohs(address.sin_port);
    else
        os_close(&udp);
    return udp;
}

ptrdiff_t os_udp_receive(int socket, void *bytes, size_t size) {
    return recv(socket, bytes, size, MSG_TRUNC);
}
