#include "platform/sockets.h"

#include <errno.h>
#include <string.h>

#include "platform/channel_windows.h"
#include "platform/process.h"

#include <aclapi.h>
#include <ws2tcpip.h>

enum { KEEPALIVE_SECONDS = 5, KEEPALIVE_IDLE_OPTION = 3 };

/* A local endpoint is its path, with a length of 0. */
_Static_assert(sizeof((struct os_endpoint *)0)->address >= OS_LOCAL_PATH_SIZE &&
                   OS_LOCAL_PATH_SIZE >= sizeof(struct sockaddr_storage),
               "an address must fit");

void os_default_local_path(char *path, size_t size) {
    const char *folder = os_environment("LOCALAPPDATA");
    snprintf(path, size, "%s/pinna/socket", folder && *folder ? folder : os_temporary_folder());
    os_path_use_slashes(path);
}

int os_resolve_local(const char *path, struct os_endpoint *endpoint) {
    snprintf((char *)endpoint->address, sizeof endpoint->address, "%s", path);
    endpoint->length = 0;
    return 1;
}

static void start_winsock(void) {
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}); /* it only counts the calls after the first */
}

int os_resolve_tcp(const char *host, const char *port,
                   struct os_endpoint endpoints[OS_ENDPOINTS_MAX], const char **why) {
    start_winsock();
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int status = getaddrinfo(host, port, &hints, &found), count = 0;
    if (status) {
        *why = status == EAI_NONAME ? "no such host is known" : "the name could not be looked up";
        return 0;
    }
    for (struct addrinfo *one = found; one && count < OS_ENDPOINTS_MAX; one = one->ai_next) {
        memcpy(&endpoints[count].address, one->ai_addr, one->ai_addrlen);
        endpoints[count++].length = (unsigned)one->ai_addrlen;
    }
    freeaddrinfo(found);
    return count;
}

static int dial_pipe(const char *path) {
    wchar_t name[WIN32_PIPE_NAME_SIZE];
    if (!win32_pipe_name(path, name)) return -1;
    HANDLE pipe =
        CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                    FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, NULL);
    return win32_descriptor(pipe) < 0 ? -1 : channel_open(pipe, CHANNEL_PIPE, NULL, 0);
}

static SOCKET open_bound(int type, const struct sockaddr *address, int size) {
    SOCKET made = WSASocketW(address->sa_family, type, 0, NULL, 0,
                             WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (made != INVALID_SOCKET && bind(made, address, size) == 0) return made;
    win32_fail();
    closesocket(made);
    return INVALID_SOCKET;
}

static void set_option(SOCKET socket, int level, int name, int value) {
    setsockopt(socket, level, name, (const char *)&value, sizeof value);
}

int os_dial(const struct os_endpoint *endpoint) {
    if (!endpoint->length) return dial_pipe((const char *)endpoint->address);
    struct sockaddr_storage peer;
    memcpy(&peer, endpoint->address, sizeof peer);
    struct sockaddr_storage any = {.ss_family = peer.ss_family};
    SOCKET line = open_bound(SOCK_STREAM, (struct sockaddr *)&any, (int)endpoint->length);
    if (line == INVALID_SOCKET) return -1;
    set_option(line, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(line, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(line, IPPROTO_TCP, KEEPALIVE_IDLE_OPTION, KEEPALIVE_SECONDS);
    return channel_open((HANDLE)line, CHANNEL_TCP, (struct sockaddr *)&peer, (int)endpoint->length);
}

int os_dial_result(int socket) {
    return channel_dial_result(socket);
}

/* Nobody else can make a pipe whose owner is this user. */
bool os_peer_is_this_user(int socket) {
    PSID owner;
    PSECURITY_DESCRIPTOR security;
    if (GetSecurityInfo(channel_handle(socket), SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION,
                        &owner, NULL, NULL, NULL, &security))
        return false;
    bool is_this_user = win32_is_this_user(owner);
    LocalFree(security);
    return is_this_user;
}

ptrdiff_t os_send(int socket, const void *bytes, size_t size) {
    return channel_send(socket, bytes, size);
}

ptrdiff_t os_receive(int socket, void *bytes, size_t size) {
    return channel_receive(socket, bytes, size);
}

int os_udp_open_loopback(int *port) {
    start_winsock();
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((u_short)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof address;
    SOCKET udp = open_bound(SOCK_DGRAM, (struct sockaddr *)&address, size);
    if (udp == INVALID_SOCKET) return -1;
    if (getsockname(udp, (struct sockaddr *)&address, &size) == 0) *port = ntohs(address.sin_port);
    return channel_open((HANDLE)udp, CHANNEL_UDP, NULL, 0);
}

ptrdiff_t os_udp_receive(int socket, void *bytes, size_t size) {
    return channel_receive(socket, bytes, size);
}
