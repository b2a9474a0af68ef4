/* pinnad: its flags, the wiring of its parts, and its end. */
#include <stdlib.h>

#include "base/log.h"
#include "media/decoder_process.h"
#include "model/engine.h"
#include "platform/daemon.h"
#include "platform/endings.h"
#include "rpc/acceptors.h"
#include "rpc/service.h"
#include "settings/flags.h"
#include "settings/settings.h"

enum { EXIT_USAGE = 2, SHUTDOWN_MILLISECONDS = 1700 };

struct daemon {
    uv_loop_t loop;
    struct acceptors acceptors;
    struct service service;
    struct os_endings endings;
};

static bool fail_to_watch_signals(int error, struct fault *fault) {
    return fail(fault, FAULT_IO, "cannot watch for signals: %s", uv_strerror(error));
}

static bool watch_for_the_end(struct daemon *daemon, const struct wire_settings *settings,
                              struct fault *fault) {
    bool *should_end = &daemon->service.sessions.shutdown_requested;
    int error = os_endings_watch_signals(&daemon->endings, &daemon->loop, should_end);
    if (error) return fail_to_watch_signals(error, fault);
    if (settings->has.exit_with_fd &&
        os_endings_watch_lifeline(&daemon->endings, &daemon->loop, (int)settings->exit_with_fd,
                                  should_end) != 0)
        return fail(fault, FAULT_INVALID, "--exit-with-fd must name an open pipe or socket");
    return true;
}

static void announce(const struct acceptors *acceptors) {
    printf("ready unix=%s", os_acceptor_name(acceptors->local));
    if (acceptors->remote) printf(" tcp=%s", os_acceptor_name(acceptors->remote));
    putchar('\n');
    fflush(stdout);
}

static void serve(struct daemon *daemon, struct engine *engine) {
    struct service *service = &daemon->service;
    service_start(service, engine);
    acceptors_start(&daemon->acceptors, &daemon->loop, &service->sessions, &service->connections);
    announce(&daemon->acceptors);
    while (!service->sessions.shutdown_requested) uv_run(&daemon->loop, UV_RUN_ONCE);

    /* A long load or a frozen sound server must not keep the daemon from ending. */
    os_exit_after(SHUTDOWN_MILLISECONDS);
    acceptors_close(&daemon->acceptors);
    service->paused = true;
    engine_begin_shutdown(engine);
    do uv_run(&daemon->loop, UV_RUN_ONCE);
    while (!engine_has_shut_down(engine));
    service_stop(service);
    while (!jobs_are_idle(&engine->core.jobs)) uv_run(&daemon->loop, UV_RUN_ONCE);
    engine_destroy(engine);
}

static void close_loop(struct daemon *daemon) {
    os_endings_close(&daemon->endings);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
}

static bool run(struct daemon *daemon, const struct wire_settings *settings, struct fault *fault) {
    int error = uv_loop_init(&daemon->loop);
    if (error) return fail(fault, FAULT_IO, "no event loop: %s", uv_strerror(error));
    if ((error = os_endings_open(&daemon->endings))) return fail_to_watch_signals(error, fault);
    if (!watch_for_the_end(daemon, settings, fault) ||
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
    decoder_process_run_if_asked(argc, argv);
    if (print_information(argc, argv)) return EXIT_SUCCESS;
    os_daemon_prepare();
    log_silence_libraries();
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
