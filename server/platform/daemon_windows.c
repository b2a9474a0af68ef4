#include "platform/daemon.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "platform/win32.h"

#include <timeapi.h>

/* Windows slows a process that has no window, and coarsens its timers, unless it asks otherwise. */
static void refuse_throttling(void) {
    enum { POWER_THROTTLING = 4, EXECUTION_SPEED = 1, IGNORE_TIMER_RESOLUTION = 4 };
    struct {
        ULONG version, controlled, throttled;
    } wanted = {1, EXECUTION_SPEED | IGNORE_TIMER_RESOLUTION, 0};
    PROCESS_INFORMATION_CLASS what = (PROCESS_INFORMATION_CLASS)POWER_THROTTLING;
    if (SetProcessInformation(GetCurrentProcess(), what, &wanted, sizeof wanted)) return;
    wanted.controlled = EXECUTION_SPEED; /* all that Windows 10 knows */
    SetProcessInformation(GetCurrentProcess(), what, &wanted, sizeof wanted);
}

void os_daemon_prepare(void) {
    /* Nobody would see a dialog, and a crashed daemon must give up its pipe. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    timeBeginPeriod(1); /* for the null clock: a wait is otherwise exact to 16 ms */
    refuse_throttling();
}

int64_t os_descriptor_limit(void) {
    return 1 << 24; /* a process's handles */
}

static void CALLBACK exit_now(void *context, BOOLEAN is_due) {
    (void)context, (void)is_due;
    TerminateProcess(GetCurrentProcess(), EXIT_SUCCESS);
}

void os_exit_after(int milliseconds) {
    CreateTimerQueueTimer(&(HANDLE){0}, NULL, exit_now, NULL, (DWORD)milliseconds, 0,
                          WT_EXECUTEINTIMERTHREAD);
}

void os_thread_detach(const uv_thread_t *thread) {
    CloseHandle(*thread);
}

int os_divert_stderr(void) {
    HANDLE self = GetCurrentProcess(), copy;
    if (!DuplicateHandle(self, win32_handle(OS_STDERR), self, &copy, 0, false,
                         DUPLICATE_SAME_ACCESS))
        return OS_STDERR;
    int nowhere = _open("NUL", _O_WRONLY | _O_NOINHERIT);
    if (nowhere >= 0) {
        _dup2(nowhere, OS_STDERR);
        _close(nowhere);
    }
    return win32_descriptor(copy);
}

void os_write_or_drop(int file, const void *bytes, size_t size) {
    HANDLE handle = win32_handle(file);
    DWORD no_wait = PIPE_NOWAIT, wait = PIPE_WAIT;
    bool is_pipe = SetNamedPipeHandleState(handle, &no_wait, NULL, NULL);
    WriteFile(handle, bytes, (DWORD)size, &(DWORD){0}, NULL);
    if (is_pipe) SetNamedPipeHandleState(handle, &wait, NULL, NULL); /* others may share it */
}
