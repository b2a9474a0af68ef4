#include "platform/clocks.h"

#include "platform/win32.h"

double os_now(void) {
    return (double)os_now_ns() * 1e-9;
}

int64_t os_now_ns(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * 1000000000 +
           now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

static int64_t nanoseconds(FILETIME time) {
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

int64_t os_thread_time_ns(void) {
    FILETIME created, exited, kernel, user;
    if (!GetThreadTimes(GetCurrentThread(), &created, &exited, &kernel, &user)) return 0;
    return nanoseconds(kernel) + nanoseconds(user);
}

void os_sleep(double seconds) {
    HANDLE timer = seconds > 0 ? win32_timer_create() : NULL;
    if (!timer) return;
    win32_timer_set(timer, seconds);
    WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

void os_sleep_until(double time) {
    os_sleep(time - os_now());
}
