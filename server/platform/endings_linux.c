#include "platform/endings.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

int os_endings_open(struct os_endings *endings) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    struct sigaction inherited;
    sigaction(SIGHUP, NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    int descriptor = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    *endings = (struct os_endings){.signal_descriptor = descriptor};
    return descriptor < 0 ? uv_translate_sys_error(errno) : 0;
}

static void end(uv_poll_t *poll) {
    uv_poll_stop(poll);
    *(bool *)poll->data = true;
}

static void on_signal(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    end(poll);
}

static void on_lifeline(uv_poll_t *poll, int status, int events) {
    (void)events;
    char ignored[64];
    int lifeline = -1;
    uv_fileno((uv_handle_t *)poll, &lifeline);
    if (status != 0 || read(lifeline, ignored, sizeof ignored) == 0) end(poll);
}

static int watch(uv_poll_t *poll, uv_loop_t *loop, int descriptor, uv_poll_cb callback,
                 bool *should_end) {
    int error = uv_poll_init(loop, poll, descriptor);
    poll->data = should_end;
    return error ? error : uv_poll_start(poll, UV_READABLE, callback);
}

int os_endings_watch_signals(struct os_endings *endings, uv_loop_t *loop, bool *should_end) {
    return watch(&endings->signals.poll, loop, endings->signal_descriptor, on_signal, should_end);
}

int os_endings_watch_lifeline(struct os_endings *endings, uv_loop_t *loop, int lifeline,
                              bool *should_end) {
    return watch(&endings->lifeline.poll, loop, lifeline, on_lifeline, should_end);
}

void os_endings_close(struct os_endings *endings) {
    if (endings->signals.handle.loop) uv_close(&endings->signals.handle, NULL);
    if (endings->lifeline.handle.loop) uv_close(&endings->lifeline.handle, NULL);
}
