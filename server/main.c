/* pinnad: its flags, the wiring of its parts, and its end. */
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/log.h"
#include "base/signals.h"
#include "model/engine.h"
#include "rpc/acceptors.h"
#include "rpc/service.h"
#include "settings/flags.h"
#include "settings/settings.h"

enum { EXIT_USAGE = 2 };

struct daemon {
    uv_loop_t loop;
    struct acceptors acceptors;
    struct service service;
    uv_poll_t signals, lifeline;
};

static void on_signal(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    uv_poll_stop(poll);
    CONTAINER_OF(poll, struct daemon, signals)->service.sessions.shutdown_requested = true;
}

static void on_lifeline(uv_poll_t *poll, int status, int events) {
    (void)events;
    struct daemon *daemon = CONTAINER_OF(poll, struct daemon, lifeline);
    char ignored[64];
    uv_os_fd_t descriptor = -1;
    uv_fileno((uv_handle_t *)poll, &descriptor);
    if (status == 0 && read(descriptor, ignored, sizeof ignored) != 0) return;
    uv_poll_stop(poll);
    daemon->service.sessions.shutdown_requested = true;
}

static bool watch_for_the_end(struct daemon *daemon, int signals,
                              const struct wire_settings *settings, struct fault *fault) {
    int error = uv_poll_init(&daemon->loop, &daemon->signals, signals);
    if (error) return fail(fault, FAULT_IO, "cannot watch for signals: %s", uv_strerror(error));
    uv_poll_start(&daemon->signals, UV_READABLE, on_signal);
    if (!settings->has.exit_with_fd) return true;
    if (uv_poll_init(&daemon->loop, &daemon->lifeline, (int)settings->exit_with_fd) != 0)
        return fail(fault, FAULT_INVALID, "--exit-with-fd must name an open pipe or socket");
    return uv_poll_start(&daemon->lifeline, UV_READABLE, on_lifeline) == 0;
}

static void exit_now(int number) {
    (void)number;
    _exit(EXIT_SUCCESS);
}

/* A long load or a frozen sound server must not keep the daemon from ending. */
static void exit_soon_whatever_happens(void) {
    signal(SIGALRM, exit_now);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {1, 700000}}, NULL);
}

static void prepare_process(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file that may not grow fails its recording, not the daemon */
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
    log_silence_libraries();
}

static void announce(const struct acceptors *acceptors) {
    printf("ready unix=%s%s%s\n", acceptors->path.path, *acceptors->tcp_name ? " tcp=" : "",
           acceptors->tcp_name);
    fflush(stdout);
}

static void serve(struct daemon *daemon, struct engine *engine) {
    struct service *service = &daemon->service;
    service_start(service, engine);
    acceptors_start(&daemon->acceptors, &service->sessions, &service->connections);
    announce(&daemon->acceptors);
    while (!service->sessions.shutdown_requested) uv_run(&daemon->loop, UV_RUN_ONCE);

    exit_soon_whatever_happens();
    acceptors_close(&daemon->acceptors);
    service->paused = true;
    engine_begin_shutdown(engine);
    do uv_run(&daemon->loop, UV_RUN_ONCE);
    while (!engine_has_shut_down(engine));
    service_stop(service);
    while (!jobs_are_idle(&engine->jobs)) uv_run(&daemon->loop, UV_RUN_ONCE);
    engine_destroy(engine);
}

static void close_loop(struct daemon *daemon) {
    uv_close((uv_handle_t *)&daemon->signals, NULL);
    if (daemon->lifeline.loop) uv_close((uv_handle_t *)&daemon->lifeline, NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
}

static bool run(struct daemon *daemon, const struct wire_settings *settings, struct fault *fault) {
    int error = uv_loop_init(&daemon->loop);
    if (error) return fail(fault, FAULT_IO, "no event loop: %s", uv_strerror(error));
    int signals = signals_open();
    if (signals < 0) return fail(fault, FAULT_IO, "cannot watch for signals: %s", strerror(errno));
    jobs_start_workers(&daemon->loop);
    if (!watch_for_the_end(daemon, signals, settings, fault) ||
        !acceptors_bind(&daemon->acceptors, settings, fault))
        return false;
    struct engine *engine = engine_create(&daemon->loop, settings, fault);
    if (!engine) {
        acceptors_close(&daemon->acceptors);
        return false;
    }
    serve(daemon, engine);
    close_loop(daemon);
    return true;
}

static bool print_information(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            flags_print_help(stdout);
        else if (strcmp(argv[i], "--version") == 0)
            puts("pinnad " PINNA_VERSION_TEXT);
        else
            continue;
        return true;
    }
    return false;
}

int main(int argc, char **argv) {
    /* Static, because the loop and its workers last until the process has ended. */
    static struct daemon daemon;
    if (print_information(argc, argv)) return EXIT_SUCCESS;
    prepare_process();
    struct wire_arena *arena = wire_arena_create();
    struct wire_settings flags, settings;
    struct fault fault = {FAULT_LIMIT, "out of memory"};
    int status = EXIT_SUCCESS;
    if (!arena || !flags_parse(&flags, argc - 1, argv + 1, arena, &fault) ||
        !settings_check(&flags, &fault)) {
        log_line("%s (see pinnad --help)", fault.message);
        status = EXIT_USAGE;
    } else if (!settings_load(&settings, &flags, arena, &fault) ||
               !run(&daemon, &settings, &fault)) {
        log_line("%s", fault.message);
        status = EXIT_FAILURE;
    }
    wire_arena_free(arena);
    return status;
}
