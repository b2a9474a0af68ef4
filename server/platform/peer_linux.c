#include "platform/peer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

static int socket_of(const uv_stream_t *stream) {
    int socket = -1;
    uv_fileno((const uv_handle_t *)stream, &socket);
    return socket;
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
