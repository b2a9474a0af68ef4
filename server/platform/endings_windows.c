/* A console's events and the lifeline's end both come on threads of their own, which wake the loop.
 */
#include "platform/endings.h"

#include <io.h>

#include "platform/win32.h"

/* Those threads outlive the loop, so they find it here, and only while it is open. */
static SRWLOCK lock;
static uv_async_t *waker;
static bool has_ended;

static void announce_end(void) {
    AcquireSRWLockExclusive(&lock);
    has_ended = true;
    if (waker) uv_async_send(waker);
    ReleaseSRWLockExclusive(&lock);
}

static void set_waker(uv_async_t *async) {
    AcquireSRWLockExclusive(&lock);
    waker = async;
    if (waker && has_ended) uv_async_send(waker);
    ReleaseSRWLockExclusive(&lock);
}

static BOOL WINAPI on_console_event(DWORD event) {
    announce_end();
    /* After the other events the process ends as soon as this returns, with no time to fade out. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return true;
}

int os_endings_open(struct os_endings *endings) {
    *endings = (struct os_endings){.signal_descriptor = -1};
    if (SetConsoleCtrlHandler(on_console_event, true)) return 0;
    return uv_translate_sys_error((int)GetLastError());
}

static void on_woken(uv_async_t *async) {
    *(bool *)async->data = true;
}

int os_endings_watch_signals(struct os_endings *endings, uv_loop_t *loop, bool *should_end) {
    int error = uv_async_init(loop, &endings->signals.async, on_woken);
    endings->signals.async.data = should_end;
    if (!error) set_waker(&endings->signals.async);
    return error;
}

static DWORD WINAPI read_to_end(void *lifeline) {
    char ignored[64];
    while (ReadFile(lifeline, ignored, sizeof ignored, &(DWORD){0}, NULL)) {
    }
    announce_end();
    return 0;
}

/* `lifeline` is a descriptor of the C library. The loop is woken as for a signal. */
int os_endings_watch_lifeline(struct os_endings *endings, uv_loop_t *loop, int lifeline,
                              bool *should_end) {
    (void)endings, (void)loop, (void)should_end;
    HANDLE pipe = (HANDLE)_get_osfhandle(lifeline);
    if (GetFileType(pipe) != FILE_TYPE_PIPE) return UV_EINVAL;
    HANDLE thread = CreateThread(NULL, 0, read_to_end, pipe, 0, NULL);
    if (!thread) return UV_ENOMEM;
    CloseHandle(thread);
    return 0;
}

void os_endings_close(struct os_endings *endings) {
    set_waker(NULL);
    if (endings->signals.handle.loop) uv_close(&endings->signals.handle, NULL);
}
