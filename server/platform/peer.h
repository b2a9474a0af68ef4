/* What libuv does not tell about the client at the far end of a stream. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

/* A number that is the same for all connections of one process, or on TCP of one address. It is 0
 * if the system cannot tell. */
uint64_t os_peer_identity(const uv_stream_t *stream);

/* Whether the peer will send no more, even if some of its bytes lie unread. */
bool os_peer_has_finished(const uv_stream_t *stream);

/* Whether the peer has closed wholly, and not just its sending half. TCP cannot tell. */
bool os_peer_has_hung_up(const uv_stream_t *stream);

/* Whether a TCP peer has stopped acknowledging. Ask now and then: keep-alive probes stop while data
 * is unacknowledged, and a time-out on that data would also drop a client that merely does not
 * read. */
bool os_peer_has_vanished(const uv_stream_t *stream);
