#include "platform/daemon.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "platform/process.h"

void os_daemon_prepare(void) {
    /* A standard descriptor that is closed would become a client's, and get the log. */
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0) (void)!open("/dev/null", O_RDWR);
    os_ignore_broken_pipes();
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if ignored, a dead child's id could go to another process */
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
#ifdef __GLIBC__
    /* Otherwise each frame's large message is given back to the system and faulted in again. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

int64_t os_descriptor_limit(void) {
    return sysconf(_SC_OPEN_MAX);
}

static void exit_now(int number) {
    (void)number;
    _Exit(EXIT_SUCCESS); /* at _exit(), ThreadSanitizer would report the threads that are left */
}

void os_exit_after(int milliseconds) {
    signal(SIGALRM, exit_now);
    struct timeval delay = {milliseconds / 1000, milliseconds % 1000 * 1000L};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}

void os_thread_detach(const uv_thread_t *thread) {
    pthread_detach(*thread);
}

int os_divert_stderr(void) {
    int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy < 0) return STDERR_FILENO;
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return copy;
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
    return copy;
}

void os_write_or_drop(int file, const void *bytes, size_t size) {
    if (poll(&(struct pollfd){file, POLLOUT, 0}, 1, 0) == 1) (void)!write(file, bytes, size);
}
