#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "common/command.h"
#include "common/document.h"
#include "common/output.h"
#include "common/output_file.h"
#include "common/stage.h"
#include "platform/clocks.h"
#include "platform/files.h"
#include "platform/minmax.h"
#include "trace/trace_assets.h"
#include "trace/trace_file.h"

#define LOOK_SECONDS 0.25 /* between looks at the time, and at whether the scene is still there */

struct tracer {
    struct session *session;
    const char *path;
    struct output_file file;
    int64_t time; /* of the last record */
    long calls;
    bool has_header, is_left, is_over, has_failed;
    struct document profile;
};

static void give_up(struct tracer *tracer, const char *why) {
    if (!tracer->has_failed) complain("%s: %s", tracer->path, why);
    tracer->has_failed = tracer->is_over = true;
}

/* The header waits for the first record, whose time is the trace's start. */
static void write_record(struct tracer *tracer, struct trace_record record) {
    const pinna_info *info = &tracer->session->info;
    struct wire_writer out = {0};
    if (!tracer->has_header)
        trace_put_header(&out, &(struct trace_header){info->rate, info->block, info->channels,
                                                      info->latency_frames > 0, record.time,
                                                      tracer->profile.root});
    tracer->has_header = true;
    tracer->time = record.time = MAX(tracer->time, record.time);
    tracer->calls += record.method != NULL;
    trace_put_record(&out, &record);
    if (out.failed || fwrite(out.data, 1, out.size, tracer->file.stream) != out.size)
        give_up(tracer, out.failed ? "out of memory" : strerror(errno));
    wire_writer_free(&out);
}

/* Takes the writer's map for the record's parameters. */
static void write_made_call(struct tracer *tracer, struct trace_record record,
                            struct wire_writer *params) {
    struct wire_arena *arena = wire_arena_create();
    record.params = arena && !params->failed
                        ? wire_parse(arena, params->data, params->size, &(struct fault){0})
                        : NULL;
    if (record.params)
        write_record(tracer, record);
    else
        give_up(tracer, "out of memory");
    wire_arena_free(arena);
    wire_writer_free(params);
}

static void write_call(struct tracer *tracer, struct trace_record record) {
    bool is_bank = strcmp(record.method, "bank.load") == 0;
    if (!(is_bank || strcmp(record.method, "sound.load") == 0) ||
        wire_kind(wire_member(record.params, "path")) != WIRE_STR) {
        write_record(tracer, record);
        return;
    }
    struct wire_writer params = {0};
    struct fault fault;
    if (!(is_bank ? trace_assets_pack_bank : trace_assets_pack_sound)(&params, record.params,
                                                                      &fault))
        complain("the trace will lack a file: %s", fault.message);
    write_made_call(tracer, record, &params);
}

/* Voices that end because their client left have no call in the trace, so each stopped voice gets
 * one. For a voice that a traced call stopped, this second stop changes nothing. */
static void write_stop(struct tracer *tracer, const pinna_event *ended) {
    struct wire_writer params = {0};
    wire_put_map(&params, 1);
    wire_put_text(&params, "handle");
    wire_put_int(&params, (int64_t)ended->handle);
    int64_t block = tracer->session->info.block, behind = MAX(0, ended->time - tracer->time);
    write_made_call(
        tracer,
        (struct trace_record){tracer->time + round_up(behind, block), .method = "voice.stop"},
        &params);
}

static void take_event(struct tracer *tracer, const pinna_event *event,
                       const struct document *details) {
    const char *method = document_text(details, details->root, "method");
    if (strcmp(event->name, "monitor.call") == 0 && trace_keeps(wire_bytes_of(method)))
        write_call(tracer,
                   (struct trace_record){event->time, method, wire_member(details->root, "params"),
                                         .handle = event->handle});
    else if (event->type == PINNA_EVENT_BANK_RELOADED)
        write_call(tracer,
                   (struct trace_record){tracer->time, "bank.load", .params = details->root});
    else if (event->type == PINNA_EVENT_VOICE_ENDED && event->reason == PINNA_ENDED_STOPPED)
        write_stop(tracer, event);
    else if (event->type == PINNA_EVENT_OVERFLOW)
        give_up(tracer, "calls came faster than they could be written, so the trace ends here");
    else if (event->type == PINNA_EVENT_DISCONNECTED)
        tracer->is_over = true;
}

/* A private scene lasts as long as anybody is in it, and this connection is. */
static bool has_been_left(const struct wire_value *scenes, const char *name) {
    for (size_t i = 0; i < wire_count(scenes); i++) {
        const struct wire_value *scene = wire_item(scenes, i);
        if (wire_bytes_equal(wire_data(wire_member(scene, "name")), name))
            return wire_bool(wire_member(scene, "private")) &&
                   wire_count(wire_member(scene, "clients")) <= 1;
    }
    return true;
}

static void take_reply(struct tracer *tracer, const struct document *result) {
    const struct wire_value *time = wire_member(result->root, "time"),
                            *scenes = wire_member(result->root, "scenes");
    if (time) write_record(tracer, (struct trace_record){.time = wire_integer(time)});
    if (scenes) tracer->is_left = has_been_left(scenes, tracer->session->info.scene);
    if (fflush(tracer->file.stream)) give_up(tracer, strerror(errno));
}

/* Returns the number of the request that was answered, or 0. Answers queue up among the events,
 * so each call is written before any later time is. */
static int64_t take_next(struct tracer *tracer) {
    pinna_event event = PINNA_EVENT_INIT;
    pinna_reply *reply;
    if (!pinna_wait_event(tracer->session->client, &event, &reply, INTERRUPT_SECONDS)) return 0;
    struct document details = document_of(reply);
    if (event.type == PINNA_EVENT_REPLY && event.code && event.code != PINNA_DISCONNECTED)
        give_up(tracer, event.text);
    else if (event.type == PINNA_EVENT_REPLY)
        take_reply(tracer, &details);
    else
        take_event(tracer, &event, &details);
    document_free(&details);
    pinna_reply_free(reply);
    return event.type == PINNA_EVENT_REPLY ? event.count : 0;
}

static void ask_and_follow(struct tracer *tracer, const char *method, const pinna_params *params) {
    uint32_t request = pinna_request(tracer->session->client, method, params);
    double give_up_at = os_now() + SESSION_TIMEOUT;
    while (request && take_next(tracer) != request && !tracer->is_over)
        if (os_now() > give_up_at) give_up(tracer, "the daemon does not answer");
    if (!request) tracer->is_over = true;
}

static void follow(struct tracer *tracer, double seconds) {
    pinna_params *params = pinna_params_new();
    pinna_params_bool(params, "calls", 1);
    ask_and_follow(tracer, "monitor", params);
    pinna_params_free(params);
    complain("tracing scene %s into %s; Ctrl-C stops", tracer->session->info.scene, tracer->path);
    double end = os_now() + seconds;
    for (bool is_last = false; !tracer->is_over;) {
        ask_and_follow(tracer, "stats", NULL);
        if (is_last) break;
        ask_and_follow(tracer, "scene.list", NULL);
        for (double look = MIN(end, os_now() + LOOK_SECONDS);
             os_now() < look && !interrupted() && !tracer->is_over;)
            take_next(tracer);
        is_last = tracer->is_left || interrupted() || os_now() >= end;
    }
}

/* A trace that ended early is still of use, but not in place of an older one. */
static bool trace(struct tracer *tracer, double seconds) {
    struct output_file *file = &tracer->file;
    if (!output_file_open(file, tracer->path)) return false;
    output_file_show_early(file);
    follow(tracer, seconds);
    if (!tracer->has_failed) write_record(tracer, (struct trace_record){.is_end = true});
    if (tracer->has_failed && (file->atomic.replaces || !tracer->calls || ferror(file->stream)))
        return output_file_discard(file), false;
    return output_file_commit(file) && !tracer->has_failed;
}

static int run(struct session *session, const struct arguments *arguments) {
    double seconds = INFINITY;
    if (!arguments_number(arguments, "seconds", 0, 1e9, &seconds)) return EXIT_USAGE;
    struct tracer tracer = {.session = session, .path = arguments->words[0]};
    if (!session_connect(session, REACH_ANY) ||
        !session_fetch(session, "profile.get", &tracer.profile))
        return EXIT_FAILED;
    interrupt_catch();
    bool is_done = trace(&tracer, seconds);
    document_free(&tracer.profile);
    if (is_done) complain("wrote %s: %ld calls", tracer.path, tracer.calls);
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

const struct command trace_command = {
    .name = "trace",
    .usage = "FILE",
    .summary = "record a scene's calls, with their times and its sounds",
    .details =
        "It begins with the scene as it stands, and goes on until Ctrl-C or the scene's end. A "
        "game usually has a scene of its own: pinnactl scenes gives its name. Not over TCP.\n"
        " pinnactl --scene private-2 trace bug.trace",
    .options = {{"seconds", "N", "stop after so long"}},
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
