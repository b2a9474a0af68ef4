/* The signal calls of process.h, as the console's control events. They have a file of their own so
 * that libpinna, which must leave a game's signals alone, does not link them. */
#include "platform/process.h"

#include <signal.h>

#include "platform/win32.h"

static struct {
    void (*volatile handler)(int);
    bool once;
} catchers[OS_SIGNAL_USER + 1];

static BOOL WINAPI on_event(DWORD event) {
    enum os_signal which = event == CTRL_C_EVENT       ? OS_SIGNAL_INTERRUPT
                           : event == CTRL_BREAK_EVENT ? OS_SIGNAL_TERMINATE
                                                       : OS_SIGNAL_HANG_UP;
    void (*handler)(int) = catchers[which].handler;
    if (!handler) return false;
    if (catchers[which].once) catchers[which].handler = NULL;
    handler(which == OS_SIGNAL_INTERRUPT ? SIGINT : SIGTERM);
    /* When a console closes, the process ends as soon as this returns, or after five seconds. */
    if (which == OS_SIGNAL_HANG_UP) Sleep(INFINITE);
    return true;
}

/* Nothing sends OS_SIGNAL_USER here. */
void os_catch_signal(enum os_signal which, void (*handler)(int), bool once) {
    catchers[which].once = once;
    catchers[which].handler = handler;
    SetConsoleCtrlHandler(on_event, false);
    SetConsoleCtrlHandler(on_event, true);
}

/* Windows never ends a process for that. */
void os_ignore_broken_pipes(void) {
}
