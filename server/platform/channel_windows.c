#include "platform/channel_windows.h"

#include <errno.h>
#include <mswsock.h>
#include <stdlib.h>
#include <string.h>

#include "platform/minmax.h"

enum { CHANNELS_MAX = 1024, BUFFER_BYTES = 64 << 10 };

struct transfer {
    OVERLAPPED overlapped;
    HANDLE idle; /* an event, set unless `is_pending` */
    bool is_pending;
    DWORD error, size;
    char *buffer;
};

struct channel {
    SRWLOCK lock;
    LONG is_taken;
    enum channel_kind kind;
    HANDLE handle, watcher;
    PTP_IO pool;
    struct transfer in, out; /* `out` also does the connecting */
    DWORD consumed;          /* of `in` */
    bool is_connecting, watches_writing;
};

static struct channel channels[CHANNELS_MAX];

static struct channel *channel_of(int descriptor) {
    return &channels[descriptor / 4 - 1];
}

static struct channel *lock(int descriptor) {
    AcquireSRWLockExclusive(&channel_of(descriptor)->lock);
    return channel_of(descriptor);
}

static void unlock(struct channel *channel) {
    bool can_read = !channel->in.is_pending && !channel->is_connecting;
    if (channel->watcher && (can_read || (channel->watches_writing && !channel->out.is_pending)))
        win32_timer_set(channel->watcher, 0);
    ReleaseSRWLockExclusive(&channel->lock);
}

static void complete(struct transfer *transfer, DWORD error, DWORD size) {
    transfer->is_pending = false;
    transfer->error = error;
    transfer->size = size;
    SetEvent(transfer->idle);
}

static void CALLBACK on_completion(PTP_CALLBACK_INSTANCE instance, void *context, void *overlapped,
                                   ULONG error, ULONG_PTR size, PTP_IO pool) {
    (void)instance, (void)pool;
    struct channel *channel = context;
    AcquireSRWLockExclusive(&channel->lock);
    complete(overlapped, error, (DWORD)size);
    unlock(channel);
}

static OVERLAPPED *begin(struct channel *channel, struct transfer *transfer) {
    transfer->overlapped = (OVERLAPPED){0};
    transfer->is_pending = true;
    ResetEvent(transfer->idle);
    StartThreadpoolIo(channel->pool);
    return &transfer->overlapped;
}

/* A transfer that ends at once is not reported to the pool. */
static void note_start(struct channel *channel, struct transfer *transfer, bool is_done) {
    DWORD error = is_done ? 0 : GetLastError();
    if (error == ERROR_IO_PENDING) return;
    CancelThreadpoolIo(channel->pool);
    complete(transfer, error, (DWORD)transfer->overlapped.InternalHigh);
}

static void start_reading(struct channel *channel) {
    struct transfer *in = &channel->in;
    channel->consumed = 0;
    note_start(channel, in,
               ReadFile(channel->handle, in->buffer, BUFFER_BYTES, NULL, begin(channel, in)));
}

static void start_connecting(struct channel *channel, const struct sockaddr *peer, int size) {
    SOCKET socket = (SOCKET)channel->handle;
    LPFN_CONNECTEX connect;
    GUID name = WSAID_CONNECTEX;
    channel->is_connecting = true;
    ResetEvent(channel->in.idle);
    OVERLAPPED *overlapped = begin(channel, &channel->out);
    note_start(channel, &channel->out,
               WSAIoctl(socket, SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof name, &connect,
                        sizeof connect, &(DWORD){0}, NULL, NULL) == 0 &&
                   connect(socket, peer, size, NULL, 0, NULL, overlapped));
}

static void close_handle(HANDLE handle, enum channel_kind kind) {
    if (kind == CHANNEL_PIPE)
        CloseHandle(handle);
    else
        closesocket((SOCKET)handle);
}

static bool prepare(struct transfer *transfer) {
    if (!transfer->idle) transfer->idle = CreateEventW(NULL, true, true, NULL);
    transfer->error = transfer->size = 0;
    return transfer->idle && (transfer->buffer = malloc(BUFFER_BYTES));
}

int channel_open(HANDLE handle, enum channel_kind kind, const struct sockaddr *peer,
                 int peer_size) {
    int index = 0;
    while (index < CHANNELS_MAX && InterlockedExchange(&channels[index].is_taken, true)) index++;
    if (index == CHANNELS_MAX) {
        close_handle(handle, kind);
        return errno = EMFILE, -1;
    }
    int descriptor = 4 * index + 5;
    struct channel *channel = lock(descriptor);
    channel->handle = handle;
    channel->kind = kind;
    channel->is_connecting = false;
    bool is_ready =
        prepare(&channel->in) && prepare(&channel->out) &&
        (channel->pool = CreateThreadpoolIo(handle, on_completion, channel, NULL)) &&
        SetFileCompletionNotificationModes(handle, FILE_SKIP_COMPLETION_PORT_ON_SUCCESS);
    if (is_ready && kind == CHANNEL_TCP)
        start_connecting(channel, peer, peer_size);
    else if (is_ready)
        start_reading(channel);
    unlock(channel);
    if (is_ready) return descriptor;
    channel_close(descriptor);
    return errno = ENOMEM, -1;
}

static void finish(struct transfer *transfer) {
    if (transfer->is_pending) WaitForSingleObject(transfer->idle, INFINITE);
    free(transfer->buffer);
    transfer->buffer = NULL;
}

void channel_close(int descriptor) {
    channel_watch(descriptor, NULL, false);
    struct channel *channel = channel_of(descriptor);
    CancelIoEx(channel->handle, NULL);
    finish(&channel->in);
    finish(&channel->out);
    close_handle(channel->handle, channel->kind);
    if (channel->pool) {
        WaitForThreadpoolIoCallbacks(channel->pool, false);
        CloseThreadpoolIo(channel->pool);
    }
    channel->pool = NULL;
    InterlockedExchange(&channel->is_taken, false);
}

HANDLE channel_handle(int descriptor) {
    return channel_of(descriptor)->handle;
}

int channel_dial_result(int descriptor) {
    struct channel *channel = lock(descriptor);
    int result = 0;
    if (channel->is_connecting && channel->out.is_pending) {
        result = EINPROGRESS;
    } else if (channel->is_connecting && channel->out.error) {
        result = win32_errno(channel->out.error);
    } else if (channel->is_connecting) {
        channel->is_connecting = false;
        setsockopt((SOCKET)channel->handle, SOL_SOCKET, SO_UPDATE_CONNECT_CONTEXT, NULL, 0);
        start_reading(channel);
    }
    unlock(channel);
    return result;
}

ptrdiff_t channel_send(int descriptor, const void *bytes, size_t size) {
    struct channel *channel = lock(descriptor);
    struct transfer *out = &channel->out;
    size_t sent = 0;
    while (sent < size && !out->is_pending && !out->error) {
        DWORD count = (DWORD)MIN(size - sent, BUFFER_BYTES);
        memcpy(out->buffer, (const char *)bytes + sent, count);
        note_start(channel, out,
                   WriteFile(channel->handle, out->buffer, count, NULL, begin(channel, out)));
        sent += count;
    }
    ptrdiff_t result = out->error ? -1 : (ptrdiff_t)sent;
    unlock(channel);
    return result;
}

static ptrdiff_t receive_datagram(struct channel *channel, void *bytes, size_t size) {
    struct transfer *in = &channel->in;
    if (in->is_pending) return -1;
    ptrdiff_t whole = in->error ? -1 : (ptrdiff_t)in->size;
    if (whole > 0) memcpy(bytes, in->buffer, MIN(size, in->size));
    start_reading(channel);
    return whole;
}

static ptrdiff_t receive_stream(struct channel *channel, char *bytes, size_t size) {
    struct transfer *in = &channel->in;
    size_t done = 0;
    while (done < size && !in->is_pending) {
        if (in->error || (!in->size && channel->kind == CHANNEL_TCP))
            return done ? (ptrdiff_t)done : -1;
        DWORD count = (DWORD)MIN(size - done, in->size - channel->consumed);
        memcpy(bytes + done, in->buffer + channel->consumed, count);
        done += count;
        channel->consumed += count;
        if (channel->consumed == in->size) start_reading(channel);
    }
    return (ptrdiff_t)done;
}

ptrdiff_t channel_receive(int descriptor, void *bytes, size_t size) {
    struct channel *channel = lock(descriptor);
    ptrdiff_t result = channel->kind == CHANNEL_UDP ? receive_datagram(channel, bytes, size)
                                                    : receive_stream(channel, bytes, size);
    unlock(channel);
    return result;
}

HANDLE channel_event(int descriptor, bool for_writing) {
    return for_writing ? channel_of(descriptor)->out.idle : channel_of(descriptor)->in.idle;
}

void channel_watch(int descriptor, HANDLE timer, bool for_writing) {
    struct channel *channel = lock(descriptor);
    channel->watcher = timer;
    channel->watches_writing = for_writing;
    unlock(channel);
}
