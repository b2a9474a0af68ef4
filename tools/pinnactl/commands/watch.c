#include <math.h>

#include "common/command.h"
#include "common/document.h"
#include "common/output.h"
#include "common/stage.h"
#include "platform/clocks.h"
#include "protocol/json.h"

static void print_json(const char *name, const struct document *params) {
    struct wire_writer line = {0};
    wire_put_map(&line, 2);
    wire_put_text(&line, "event");
    wire_put_text(&line, name);
    wire_put_text(&line, "params");
    wire_put_value(&line, params->root);
    if (params->arena)
        wire_json_write(stdout, wire_parse_written(params->arena, &line, &(struct fault){0}),
                        false);
    wire_writer_free(&line);
}

static void print_event(const struct session *session, const pinna_event *event,
                        const pinna_reply *details) {
    struct document params = document_of(details);
    if (session->json)
        print_json(event->name, &params);
    else
        print_pairs(event->name, params.root);
    document_free(&params);
}

static int run(struct session *session, const struct arguments *arguments) {
    double count = INFINITY, seconds = INFINITY;
    if (!arguments_number(arguments, "count", 1, 1e15, &count) ||
        !arguments_number(arguments, "seconds", 0, 1e9, &seconds))
        return EXIT_USAGE;
    if (!session_connect(session, session_reach_named(session))) return EXIT_FAILED;
    interrupt_catch();
    pinna_params *params = pinna_params_new();
    pinna_params_bool(params, "calls", arguments_option(arguments, "calls") != NULL);
    if (!session_call(session, "monitor", params, NULL)) return EXIT_FAILED;
    complain("watching scene %s; Ctrl-C stops", session->info.scene);

    for (double end = os_now() + seconds; count >= 1 && !interrupted() && os_now() < end;) {
        pinna_event event = PINNA_EVENT_INIT;
        pinna_reply *details;
        if (!pinna_wait_event(session->client, &event, &details, INTERRUPT_SECONDS)) continue;
        if (event.type != PINNA_EVENT_DISCONNECTED) print_event(session, &event, details);
        pinna_reply_free(details);
        if (event.type == PINNA_EVENT_DISCONNECTED && !session_check_event(&event))
            return EXIT_FAILED;
        count--;
    }
    return EXIT_DONE;
}

const struct command watch_command = {
    .name = "watch",
    .usage = "",
    .summary = "print a scene's events as they happen",
    .details =
        "A line for each: voices that end, calls that fail, devices that change. Not over TCP.\n"
        " pinnactl --scene private-2 watch --calls",
    .options = {{"calls", NULL, "the scene's state too, and then every call that is made in it"},
                {"count", "N", "stop after so many events"},
                {"seconds", "N", "stop after so long"}},
    .run = run,
};
