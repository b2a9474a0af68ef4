#include "platform/terminal.h"

#include "platform/channel_windows.h"
#include "platform/clocks.h"
#include "platform/minmax.h"

bool os_is_terminal(int file) {
    return GetConsoleMode(win32_handle(file), &(DWORD){0});
}

/* Arrows then come as the escape sequences of other terminals. */
bool os_terminal_take_keys(struct os_terminal *saved) {
    DWORD mode;
    if (!GetConsoleMode(win32_handle(OS_STDIN), &mode)) return false;
    saved->opaque[0] = mode;
    mode &= ~(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT);
    return SetConsoleMode(win32_handle(OS_STDIN), mode | ENABLE_VIRTUAL_TERMINAL_INPUT);
}

void os_terminal_restore(const struct os_terminal *saved, bool drop_unread_keys) {
    if (drop_unread_keys) FlushConsoleInputBuffer(win32_handle(OS_STDIN));
    SetConsoleMode(win32_handle(OS_STDIN), (DWORD)saved->opaque[0]);
}

/* A console also queues what a read would skip and then block: releases, Shift and focus. In line
 * mode a read lasts until Enter. */
static bool has_typing(HANDLE console, DWORD mode) {
    INPUT_RECORD records[256];
    DWORD count;
    if (!PeekConsoleInputW(console, records, ARRAYSIZE(records), &count)) return true;
    bool has_letters = false;
    for (DWORD i = 0; i < count; i++) {
        const KEY_EVENT_RECORD *key = &records[i].Event.KeyEvent;
        if (records[i].EventType != KEY_EVENT || !key->bKeyDown || !key->uChar.UnicodeChar)
            continue;
        if (!(mode & ENABLE_LINE_INPUT) || key->uChar.UnicodeChar == '\r') return true;
        has_letters = true;
    }
    if (count && !has_letters) ReadConsoleInputW(console, records, count, &count);
    return has_letters && count == ARRAYSIZE(records);
}

/* A file, and a pipe that has ended, can always be read. */
static bool can_read_stdin(void) {
    HANDLE input = win32_handle(OS_STDIN);
    DWORD mode, waiting;
    if (GetConsoleMode(input, &mode)) return has_typing(input, mode);
    return !PeekNamedPipe(input, NULL, 0, NULL, &waiting, NULL) || waiting;
}

/* Stdin is polled, since no wait suits a pipe. */
int os_wait_for_input(bool wants_stdin, int socket, int milliseconds) {
    enum { POLL_MILLISECONDS = 10 };
    int64_t end = milliseconds < 0 ? INT64_MAX : os_now_ns() + MILLISECONDS(milliseconds);
    for (DWORD pause = 0;;) {
        int ready = 0;
        if (socket < 0 && pause) Sleep(pause);
        if (socket >= 0 &&
            WaitForSingleObject(channel_event(socket, false), pause) == WAIT_OBJECT_0)
            ready |= OS_READY_SOCKET;
        if (wants_stdin && can_read_stdin()) ready |= OS_READY_STDIN;
        int64_t left = end - os_now_ns();
        if (ready || left <= 0) return ready;
        pause = (DWORD)MIN(POLL_MILLISECONDS, left / MILLISECONDS(1) + 1);
    }
}
