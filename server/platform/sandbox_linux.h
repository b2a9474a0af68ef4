/* What the two sides of a sandbox agree on under Linux. */
#pragma once

#include <string.h>
#include <sys/socket.h>

#define SANDBOX_NAME "pinna-sandbox"
#define SANDBOX_FLAG "--sandbox-child" /* then the cap on memory, in bytes */

/* The descriptors that the child starts with, besides stderr. */
enum { SANDBOX_SOCKET = 0, SANDBOX_BLOCK = 1 };

/* A call on the socket: one byte, with room for one descriptor. */
struct sandbox_call {
    struct msghdr header;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    char byte;
};

static inline void sandbox_call_init(struct sandbox_call *call) {
    memset(call, 0, sizeof *call);
    call->data = (struct iovec){&call->byte, 1};
    call->header = (struct msghdr){.msg_iov = &call->data,
                                   .msg_iovlen = 1,
                                   .msg_control = call->control,
                                   .msg_controllen = sizeof call->control};
}
