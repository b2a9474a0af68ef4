/* Reading the time, and sleeping. */
#pragma once

#include <stdint.h>

#define MILLISECONDS(count) ((int64_t)(count)*1000000) /* in nanoseconds */

/* The monotonic clock, which all processes of a machine share, in seconds and in nanoseconds.
 * Reading it is no system call, so the audio thread may. */
double os_now(void);
int64_t os_now_ns(void);

/* The processor time that the calling thread has used. */
int64_t os_thread_time_ns(void);

/* A caught signal ends a sleep early. `time` is on the clock of os_now(). */
void os_sleep(double seconds);
void os_sleep_until(double time);
