#include "platform/mutex.h"

#include "platform/win32.h"

/* SRWLOCK_INIT is all zeros. */
_Static_assert(sizeof(SRWLOCK) <= sizeof(struct os_mutex), "the mutex must fit");

void os_mutex_lock(struct os_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_mutex_unlock(struct os_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}
