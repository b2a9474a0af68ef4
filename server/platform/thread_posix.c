#include "platform/thread.h"

#include <pthread.h>
#include <signal.h>

static void *enter(void *started) {
    const struct os_thread *thread = started;
    thread->run(thread->argument);
    return NULL;
}

bool os_thread_start(struct os_thread *thread, void (*run)(void *argument), void *argument) {
    *thread = (struct os_thread){.run = run, .argument = argument};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t id;
    if (pthread_create(&id, NULL, enter, thread) == 0) thread->handle = id;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread->handle != 0;
}

void os_thread_join(struct os_thread *thread) {
    if (thread->handle) pthread_join(thread->handle, NULL);
    thread->handle = 0;
}
