#include "platform/wait.h"

#include <math.h>

#include "platform/channel_windows.h"
#include "platform/clocks.h"
#include "platform/minmax.h"

#define LONGEST_SLEEP 3600.0
#define SLEEP_WITHOUT_BELL 0.005

int os_bell_create(void) {
    return win32_descriptor(CreateEventW(NULL, false, false, NULL));
}

void os_bell_ring(int bell) {
    if (bell >= 0) SetEvent(win32_handle(bell));
}

bool os_wait(int socket, bool for_writing, int bell, double seconds) {
    HANDLE watched[3];
    DWORD count = 0;
    if (bell >= 0) watched[count++] = win32_handle(bell);
    if (socket >= 0) watched[count++] = channel_event(socket, false);
    if (socket >= 0 && for_writing) watched[count++] = channel_event(socket, true);
    double longest = bell < 0 ? SLEEP_WITHOUT_BELL : LONGEST_SLEEP;
    DWORD milliseconds = (DWORD)ceil(1000 * MAX(0, MIN(seconds, longest)));
    if (count)
        WaitForMultipleObjects(count, watched, false, milliseconds);
    else
        Sleep(milliseconds);
    return true;
}

/* The descriptor is a timer, which the socket's news makes due early. */
bool os_watch_open(struct os_watch *watch) {
    *watch = (struct os_watch){
        .descriptor = win32_descriptor(win32_timer_create()), .timer = -1, .socket = -1};
    return watch->descriptor >= 0;
}

void os_watch_close(struct os_watch *watch) {
    os_watch_set(watch, -1, false, 0);
    os_close(&watch->descriptor);
}

/* Only setting the timer again clears it, so this always makes system calls. */
void os_watch_set(struct os_watch *watch, int socket, bool for_writing, double due) {
    if (watch->descriptor < 0) return;
    HANDLE timer = win32_handle(watch->descriptor);
    if (watch->socket >= 0) channel_watch(watch->socket, NULL, false);
    win32_timer_set(timer, due > 0 ? due - os_now() : INFINITY);
    if (socket >= 0) channel_watch(socket, timer, for_writing);
    watch->socket = socket;
}
