/* How the descriptors that the system allows the daemon are divided, so that no use of them can
 * keep a newcomer out. It only binds where that limit is low, such as 1,024.
 *
 * A client is sure of three: its socket, a decoder process and one streamed file. What the shares
 * leave is for the daemon itself, and for files while they load. */
#pragma once

#include "base/numbers.h"
#include "platform/daemon.h"

struct descriptor_budget {
    int64_t clients;
    int64_t strangers; /* connections beyond `clients`, which have yet to say hello */
    int64_t streams;   /* beyond that, only a client that has none gets one */
};

static inline struct descriptor_budget descriptor_budget(void) {
    int64_t all = os_descriptor_limit();
    return (struct descriptor_budget){
        .clients = MAX(all / 5, 1), .strangers = MAX(all / 16, 1), .streams = all / 3};
}
