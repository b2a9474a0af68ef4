/* The client's end of a socket: finding the daemon, connecting, and moving bytes.
 *
 * A socket is an int that os_close() closes. Only os_resolve_tcp() can block. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The longest path of a local socket, with its NUL. On Windows the path only names a pipe. */
#ifdef _WIN32
enum { OS_LOCAL_PATH_SIZE = 240 };
#else
enum { OS_LOCAL_PATH_SIZE = 108 };
#endif

enum { OS_ENDPOINTS_MAX = 4 };

/* One address in the system's own form. */
struct os_endpoint {
    uint64_t address[32];
    unsigned length;
};

/* The path of this user's daemon when nothing names another. It may be too long for a socket. */
void os_default_local_path(char *path, size_t size);

/* Both return how many endpoints they found. With none, `why` is set. */
int os_resolve_local(const char *path, struct os_endpoint *endpoint);
int os_resolve_tcp(const char *host, const char *port,
                   struct os_endpoint endpoints[OS_ENDPOINTS_MAX], const char **why);

/* Starts to connect. A socket, or -1 and errno. */
int os_dial(const struct os_endpoint *endpoint);

/* 0 once connected, EINPROGRESS until then, or why it failed. */
int os_dial_result(int socket);

/* For either end of a local socket. */
bool os_peer_is_this_user(int socket);

/* Bytes moved: 0 if none can be now, -1 if the connection is over. */
ptrdiff_t os_send(int socket, const void *bytes, size_t size);
ptrdiff_t os_receive(int socket, void *bytes, size_t size);

/* A UDP socket on 127.0.0.1, or -1 and errno. A `port` of 0 becomes the one that was chosen. */
int os_udp_open_loopback(int *port);

/* Returns the whole size of the next datagram, even if less fits; or -1 if none has come. */
ptrdiff_t os_udp_receive(int socket, void *bytes, size_t size);
