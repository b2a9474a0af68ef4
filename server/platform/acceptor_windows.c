/* uv_listen() is not used here: libuv's pipes are open to other users and to other machines.
 *
 * A local acceptor always has one instance of its pipe that waits for a client. When one comes, the
 * next instance is made before that one is handed over, so the name never lapses. */
#include "platform/acceptor.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "platform/win32.h"

#include <ws2tcpip.h>

enum { IN_BUFFER_BYTES = 1 << 20, OUT_BUFFER_BYTES = 256 << 10, ACCEPTS_A_TURN = 32 };

struct os_acceptor {
    union uv_any_handle waker;     /* a poll for TCP, and an async for the pipe */
    os_arrival_callback *callback; /* NULL until started */
    void *context;
    bool is_tcp;
    char name[OS_LOCAL_PATH_SIZE];

    SOCKET socket, arrived_socket;

    wchar_t pipe_name[WIN32_PIPE_NAME_SIZE];
    HANDLE lock, pipe, arrived_pipe;
    OVERLAPPED arrival;
    HANDLE wait; /* the thread pool's, for the event of `arrival` */
    bool is_pending;
};

static bool fail(struct os_bind_failure *failure, int cause, const char *text) {
    *failure = (struct os_bind_failure){.cause = cause, .error = errno};
    snprintf(failure->text, sizeof failure->text, "%s", text);
    return false;
}

static bool fail_with_last_error(struct os_bind_failure *failure, const char *path) {
    win32_fail();
    return fail(failure, OS_BIND_SYSTEM_ERROR, path);
}

static struct os_acceptor *create(bool is_tcp, struct os_bind_failure *failure) {
    struct os_acceptor *acceptor = malloc(sizeof *acceptor);
    if (acceptor)
        *acceptor = (struct os_acceptor){.is_tcp = is_tcp, .socket = INVALID_SOCKET};
    else
        fail(failure, OS_BIND_SYSTEM_ERROR, "");
    return acceptor;
}

static HANDLE create_instance(const struct os_acceptor *acceptor, DWORD flags) {
    HANDLE pipe =
        CreateNamedPipeW(acceptor->pipe_name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                         PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
                         OUT_BUFFER_BYTES, IN_BUFFER_BYTES, 0, win32_private());
    return pipe == INVALID_HANDLE_VALUE ? NULL : pipe;
}

/* Of daemons that race, the owner of a mutex that is named after the pipe wins. */
static bool take_lock(struct os_acceptor *acceptor, struct os_bind_failure *failure) {
    wchar_t name[WIN32_PIPE_NAME_SIZE];
    swprintf(name, ARRAYSIZE(name), L"Global\\%ls", wcsrchr(acceptor->pipe_name, L'\\') + 1);
    _wcslwr(wcschr(name, L'\\')); /* case does not matter to a pipe, but does to a mutex */
    HANDLE lock = CreateMutexW(NULL, false, name);
    if (!lock) return fail_with_last_error(failure, acceptor->name);
    if (WaitForSingleObject(lock, 0) == WAIT_TIMEOUT) {
        CloseHandle(lock);
        return fail(failure, OS_BIND_IN_USE, acceptor->name);
    }
    acceptor->lock = lock;
    return true;
}

static bool bind_pipe(struct os_acceptor *acceptor, struct os_bind_failure *failure) {
    if (!win32_private() || !win32_pipe_name(acceptor->name, acceptor->pipe_name))
        return fail(failure, OS_BIND_SYSTEM_ERROR, acceptor->name);
    if (!take_lock(acceptor, failure)) return false;
    acceptor->pipe = create_instance(acceptor, FILE_FLAG_FIRST_PIPE_INSTANCE);
    if (!acceptor->pipe && GetLastError() == ERROR_ACCESS_DENIED)
        return fail(failure, OS_BIND_IN_USE, acceptor->name);
    return (acceptor->pipe &&
            (acceptor->arrival.hEvent = CreateEventW(NULL, false, false, NULL))) ||
           fail_with_last_error(failure, acceptor->name);
}

struct os_acceptor *os_acceptor_bind_local(const char *path, struct os_bind_failure *failure) {
    struct os_acceptor *acceptor = create(false, failure);
    if (!acceptor) return NULL;
    snprintf(acceptor->name, sizeof acceptor->name, "%s", path);
    if (bind_pipe(acceptor, failure)) return acceptor;
    os_acceptor_close(acceptor);
    return NULL;
}

static void set_option(SOCKET socket, int level, int option, int value) {
    setsockopt(socket, level, option, (const char *)&value, sizeof value);
}

static bool bind_address(struct os_acceptor *acceptor, const struct addrinfo *address,
                         struct os_bind_failure *failure) {
    SOCKET made = WSASocketW(address->ai_family, SOCK_STREAM, 0, NULL, 0,
                             WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    set_option(made, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
    struct sockaddr_storage bound;
    int size = sizeof bound;
    char host[INET6_ADDRSTRLEN + 16], port[8];
    if (bind(made, address->ai_addr, (int)address->ai_addrlen) != 0 ||
        listen(made, SOMAXCONN) != 0 || getsockname(made, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        fail_with_last_error(failure, "");
        closesocket(made);
        return false;
    }
    snprintf(acceptor->name, sizeof acceptor->name, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host,
             port);
    acceptor->socket = made;
    return true;
}

/* libuv has started Winsock. */
struct os_acceptor *os_acceptor_bind_tcp(const char *host, const char *port,
                                         struct os_bind_failure *failure) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    if (getaddrinfo(host, port, &hints, &found))
        return fail(failure, OS_BIND_UNKNOWN_HOST, "no such host is known"), NULL;
    struct os_acceptor *acceptor = create(true, failure);
    bool bound = false;
    for (const struct addrinfo *one = found; acceptor && one && !bound; one = one->ai_next)
        bound = bind_address(acceptor, one, failure);
    freeaddrinfo(found);
    return bound ? acceptor : (os_acceptor_close(acceptor), NULL);
}

const char *os_acceptor_name(const struct os_acceptor *acceptor) {
    return acceptor->name;
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct os_acceptor *acceptor = poll->data;
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        acceptor->arrived_socket = accept(acceptor->socket, NULL, NULL);
        if (acceptor->arrived_socket == INVALID_SOCKET) return;
        acceptor->callback(acceptor->context, acceptor, OS_ARRIVAL_WELCOME);
    }
}

/* A client may have come already, and may even have gone: its calls are still to be read. */
static void await_client(struct os_acceptor *acceptor) {
    acceptor->is_pending =
        !ConnectNamedPipe(acceptor->pipe, &acceptor->arrival) && GetLastError() == ERROR_IO_PENDING;
    if (!acceptor->is_pending) uv_async_send(&acceptor->waker.async);
}

static void CALLBACK on_arrival_event(void *acceptor, BOOLEAN timed_out) {
    (void)timed_out;
    uv_async_send(&((struct os_acceptor *)acceptor)->waker.async);
}

/* The pipe's access list has already kept other users out. */
static void on_pipe_arrival(uv_async_t *async) {
    struct os_acceptor *acceptor = async->data;
    if (acceptor->is_pending && !HasOverlappedIoCompleted(&acceptor->arrival)) return;
    HANDLE next = create_instance(acceptor, 0);
    if (next) {
        acceptor->arrived_pipe = acceptor->pipe;
        acceptor->pipe = next;
        acceptor->callback(acceptor->context, acceptor, OS_ARRIVAL_WELCOME);
    } else {
        DisconnectNamedPipe(acceptor->pipe);
    }
    await_client(acceptor);
}

void os_acceptor_start(struct os_acceptor *acceptor, uv_loop_t *loop, os_arrival_callback *callback,
                       void *context) {
    acceptor->callback = callback;
    acceptor->context = context;
    acceptor->waker.handle.data = acceptor;
    if (acceptor->is_tcp) {
        uv_poll_init_socket(loop, &acceptor->waker.poll, acceptor->socket);
        uv_poll_start(&acceptor->waker.poll, UV_READABLE, on_readable);
        return;
    }
    uv_async_init(loop, &acceptor->waker.async, on_pipe_arrival);
    RegisterWaitForSingleObject(&acceptor->wait, acceptor->arrival.hEvent, on_arrival_event,
                                acceptor, INFINITE, WT_EXECUTEINWAITTHREAD);
    await_client(acceptor);
}

/* No delay for small writes, and a peer that has vanished is noticed. */
static bool accept_tcp(struct os_acceptor *acceptor, uv_tcp_t *tcp) {
    enum { QUIET_SECONDS = 5 };
    uv_tcp_init(acceptor->waker.handle.loop, tcp);
    if (uv_tcp_open(tcp, acceptor->arrived_socket)) {
        closesocket(acceptor->arrived_socket);
        return false;
    }
    uv_tcp_nodelay(tcp, true);
    uv_tcp_keepalive(tcp, true, QUIET_SECONDS);
    return true;
}

bool os_acceptor_accept(struct os_acceptor *acceptor, union os_stream *stream) {
    if (acceptor->is_tcp) return accept_tcp(acceptor, &stream->tcp);
    uv_pipe_init(acceptor->waker.handle.loop, &stream->pipe, false);
    int file = _open_osfhandle((intptr_t)acceptor->arrived_pipe, 0);
    if (file >= 0 && uv_pipe_open(&stream->pipe, file) == 0) return true;
    if (file >= 0)
        _close(file);
    else
        CloseHandle(acceptor->arrived_pipe);
    return false;
}

static void cancel(HANDLE pipe, OVERLAPPED *transfer) {
    CancelIoEx(pipe, transfer);
    while (!HasOverlappedIoCompleted(transfer)) Sleep(1);
}

void os_acceptor_turn_away(struct os_acceptor *acceptor, const void *bytes, size_t size) {
    if (acceptor->is_tcp) {
        send(acceptor->arrived_socket, bytes, (int)size, 0);
        closesocket(acceptor->arrived_socket);
        return;
    }
    OVERLAPPED write = {0};
    if (!WriteFile(acceptor->arrived_pipe, bytes, (DWORD)size, NULL, &write) &&
        GetLastError() == ERROR_IO_PENDING)
        cancel(acceptor->arrived_pipe, &write);
    CloseHandle(acceptor->arrived_pipe);
}

static void on_closed(uv_handle_t *waker) {
    free(waker->data);
}

void os_acceptor_close(struct os_acceptor *acceptor) {
    if (!acceptor) return;
    if (acceptor->wait) (void)UnregisterWaitEx(acceptor->wait, INVALID_HANDLE_VALUE);
    if (acceptor->callback) uv_close(&acceptor->waker.handle, on_closed);
    if (acceptor->socket != INVALID_SOCKET) closesocket(acceptor->socket);
    if (acceptor->is_pending) cancel(acceptor->pipe, &acceptor->arrival);
    if (acceptor->pipe) CloseHandle(acceptor->pipe);
    if (acceptor->arrival.hEvent) CloseHandle(acceptor->arrival.hEvent);
    if (acceptor->lock) {
        ReleaseMutex(acceptor->lock);
        CloseHandle(acceptor->lock);
    }
    if (!acceptor->callback) free(acceptor);
}
