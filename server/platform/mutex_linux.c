#include "platform/mutex.h"

#include <pthread.h>

/* In Linux's C libraries PTHREAD_MUTEX_INITIALIZER is all zeros. */
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct os_mutex), "the mutex must fit");

void os_mutex_lock(struct os_mutex *mutex) {
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void os_mutex_unlock(struct os_mutex *mutex) {
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}
