/* The processor's cycle counter, for measuring short stretches of the audio thread. Reading it is
 * one instruction. Its rate is unknown, so only ratios of ticks mean anything. */
#pragma once

#include "platform/clocks.h"

static inline int64_t os_ticks(void) {
#if defined(__x86_64__) || defined(__i386__)
    return (int64_t)__builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    int64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return os_now_ns();
#endif
}
