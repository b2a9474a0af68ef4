#include "platform/peer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>

static int socket_of(const uv_stream_t *stream) {
    int socket = -1;
    uv_fileno((const uv_handle_t *)stream, &socket);
    return socket;
}

uint64_t os_peer_identity(const uv_stream_t *stream) {
    const uint64_t is_address = 1ull << 63;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    socklen_t size = sizeof address;
    if (stream->type != UV_TCP) {
        struct ucred peer = {0};
        size = sizeof peer;
        getsockopt(socket_of(stream), SOL_SOCKET, SO_PEERCRED, &peer, &size);
        return (uint64_t)peer.pid;
    }
    if (getpeername(socket_of(stream), &address.any, &size)) return 0;
    if (address.any.sa_family == AF_INET) return is_address | address.v4.sin_addr.s_addr;
    uint64_t halves[2];
    memcpy(halves, &address.v6.sin6_addr, sizeof halves);
    return is_address | (halves[0] * 31 + (halves[1] ^ halves[1] >> 32));
}

/* POLLHUP and POLLERR are reported whether asked for or not. */
static bool has_event(const uv_stream_t *stream, short events) {
    return poll(&(struct pollfd){socket_of(stream), events, 0}, 1, 0) == 1;
}

bool os_peer_has_finished(const uv_stream_t *stream) {
    return has_event(stream, POLLRDHUP);
}

bool os_peer_has_hung_up(const uv_stream_t *stream) {
    return has_event(stream, 0);
}

bool os_peer_has_vanished(const uv_stream_t *stream) {
    enum { SILENT_MILLISECONDS = 15000, RETRIES = 3 };
    struct tcp_info info;
    socklen_t size = sizeof info;
    return getsockopt(socket_of(stream), IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           (info.tcpi_retransmits >= RETRIES || info.tcpi_probes >= RETRIES) &&
           info.tcpi_last_ack_recv > SILENT_MILLISECONDS;
}
