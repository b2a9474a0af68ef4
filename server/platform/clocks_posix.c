#include "platform/clocks.h"

#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double os_now(void) {
    return (double)os_now_ns() * 1e-9;
}

int64_t os_now_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

int64_t os_thread_time_ns(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void os_sleep(double seconds) {
    os_sleep_until(os_now() + seconds);
}

void os_sleep_until(double time) {
    time_t whole = (time_t)time;
    struct timespec due = {whole, (long)((time - (double)whole) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}
