#include "platform/peer.h"

#include "platform/win32.h"

static HANDLE handle_of(const uv_stream_t *stream) {
    uv_os_fd_t handle = INVALID_HANDLE_VALUE;
    uv_fileno((const uv_handle_t *)stream, &handle);
    return handle;
}

uint64_t os_peer_identity(const uv_stream_t *stream) {
    const uint64_t is_address = 1ull << 63;
    ULONG process;
    if (stream->type != UV_TCP)
        return GetNamedPipeClientProcessId(handle_of(stream), &process) ? process : 0;
    SOCKADDR_INET address;
    if (getpeername((SOCKET)handle_of(stream), (struct sockaddr *)&address, &(int){sizeof address}))
        return 0;
    if (address.si_family == AF_INET) return is_address | address.Ipv4.sin_addr.s_addr;
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof address.Ipv6.sin6_addr; i++)
        hash = hash * 257 + address.Ipv6.sin6_addr.s6_addr[i];
    return is_address | hash;
}

bool os_peer_has_finished(const uv_stream_t *stream) {
    if (stream->type != UV_TCP) return os_peer_has_hung_up(stream);
    WSAPOLLFD socket = {(SOCKET)handle_of(stream), POLLRDNORM, 0};
    return WSAPoll(&socket, 1, 0) == 1 && socket.revents & (POLLHUP | POLLERR);
}

/* A pipe cannot be closed by halves. */
bool os_peer_has_hung_up(const uv_stream_t *stream) {
    return stream->type != UV_TCP && win32_pipe_is_closed(handle_of(stream));
}

/* Windows itself gives a connection up after five retransmissions, and the read then fails. */
bool os_peer_has_vanished(const uv_stream_t *stream) {
    (void)stream;
    return false;
}
