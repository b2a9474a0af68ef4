/* A channel makes a named pipe or a socket behave as a descriptor that never blocks.
 *
 * Windows reports when a transfer is complete, not when one is possible. So a channel always has a
 * read under way into a buffer of its own, and writes from another. The system's thread pool notes
 * the completions: otherwise a transfer would be cancelled when the thread that began it ends. */
#pragma once

#include "platform/win32.h"

static inline bool is_channel(int descriptor) {
    return descriptor > 4 && descriptor % 4 == 1;
}

enum channel_kind { CHANNEL_PIPE, CHANNEL_TCP, CHANNEL_UDP };

/* Takes over an overlapped handle, even when it fails with -1 and errno. A TCP socket must be
 * bound, and is then connected to `peer`. */
int channel_open(HANDLE handle, enum channel_kind kind, const struct sockaddr *peer, int peer_size);
void channel_close(int channel);

HANDLE channel_handle(int channel);

/* As os_dial_result(), os_send() and os_receive(). A datagram's whole size is returned. */
int channel_dial_result(int channel);
ptrdiff_t channel_send(int channel, const void *bytes, size_t size);
ptrdiff_t channel_receive(int channel, void *bytes, size_t size);

/* An event that is set while the channel can be read, or written. It outlives the channel, so one
 * thread may wait for it while another closes the channel. */
HANDLE channel_event(int channel, bool for_writing);

/* Makes `timer`, which may be NULL, due whenever the channel has news. */
void channel_watch(int channel, HANDLE timer, bool for_writing);
