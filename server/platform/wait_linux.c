#include "platform/wait.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <time.h>

#include "platform/descriptors_linux.h"
#include "platform/files.h"
#include "platform/minmax.h"

#define LONGEST_SLEEP 3600.0
#define SLEEP_WITHOUT_BELL 0.005

static struct timespec timespec_of(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

int os_bell_create(void) {
    return above_standard(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC));
}

void os_bell_ring(int bell) {
    if (bell >= 0) eventfd_write(bell, 1);
}

bool os_wait(int socket, bool for_writing, int bell, double seconds) {
    struct pollfd watched[] = {{socket, for_writing ? POLLIN | POLLOUT : POLLIN, 0},
                               {bell, POLLIN, 0}};
    double longest = bell < 0 ? SLEEP_WITHOUT_BELL : LONGEST_SLEEP;
    struct timespec timeout = timespec_of(MAX(0, MIN(seconds, longest)));
    if (ppoll(watched, 2, &timeout, NULL) < 0) return errno != EINTR;
    if (watched[1].revents) eventfd_read(bell, &(eventfd_t){0});
    return true;
}

static int watch_change(struct os_watch *watch, int operation, int descriptor, bool for_writing) {
    struct epoll_event event = {.events = for_writing ? EPOLLIN | EPOLLOUT : EPOLLIN};
    return epoll_ctl(watch->descriptor, operation, descriptor, &event);
}

bool os_watch_open(struct os_watch *watch) {
    *watch =
        (struct os_watch){.descriptor = above_standard(epoll_create1(EPOLL_CLOEXEC)),
                          .timer = above_standard(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)),
                          .socket = -1};
    if (watch_change(watch, EPOLL_CTL_ADD, watch->timer, false) == 0) return true;
    os_watch_close(watch);
    return false;
}

void os_watch_close(struct os_watch *watch) {
    os_close(&watch->descriptor);
    os_close(&watch->timer);
}

void os_watch_set(struct os_watch *watch, int socket, bool for_writing, double due) {
    if (watch->descriptor < 0) return;
    if (socket != watch->socket || for_writing != watch->for_writing) {
        if (watch->socket >= 0) watch_change(watch, EPOLL_CTL_DEL, watch->socket, false);
        if (socket >= 0) watch_change(watch, EPOLL_CTL_ADD, socket, for_writing);
    }
    if (due != watch->due)
        timerfd_settime(watch->timer, TFD_TIMER_ABSTIME,
                        &(struct itimerspec){.it_value = timespec_of(due)}, NULL);
    watch->socket = socket, watch->for_writing = for_writing, watch->due = due;
}
