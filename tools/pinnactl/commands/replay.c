#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "common/command.h"
#include "common/document.h"
#include "common/output.h"
#include "common/stage.h"
#include "platform/files.h"
#include "trace/retarget.h"
#include "trace/trace_assets.h"
#include "trace/trace_file.h"

/* The most that is sent between two waits. It is far below libpinna's buffer, because a full
 * buffer lets a newer setting replace an older one. */
enum { UNSETTLED_BYTES_MAX = 1 << 20 };

struct replay {
    struct session *session;
    struct trace_reader reader;
    struct trace_header header;
    struct retarget retarget;
    struct trace_assets assets;
    struct stage stage;
    size_t unsettled_bytes;
};

static bool map_file(const char *path, struct wire_bytes *bytes, struct fault *fault) {
    int file = os_open(path, OS_READ);
    struct os_file_status status;
    if (file < 0 || !os_file_status(file, &status)) {
        fault_format(fault, FAULT_IO, "%s", strerror(errno));
    } else if (status.kind != OS_FILE_REGULAR || !status.size) {
        fault_format(fault, FAULT_BAD_FILE,
                     status.kind == OS_FILE_REGULAR ? "the file is empty" : "this is not a file");
    } else {
        const void *data = os_file_map(file, (size_t)status.size);
        if (!data)
            fault_format(fault, FAULT_IO, "%s", strerror(errno));
        else
            *bytes = (struct wire_bytes){data, (size_t)status.size};
    }
    os_close(&file);
    return bytes->data != NULL;
}

static void adopt_profile(struct session *session, const struct wire_value *profile) {
    struct wire_writer map = {0};
    wire_put_map(&map, wire_count(profile));
    for (size_t i = 0; wire_key(profile, i); i++) {
        bool saves = wire_bytes_equal(wire_data(wire_key(profile, i)), "save");
        wire_put_value(&map, wire_key(profile, i));
        wire_put_value(&map, saves ? NULL : wire_item(profile, i));
    }
    /* If its SOFA file is not here, this complains, and the replay goes on without. */
    session_call(session, "profile.set", params_from_writer(&map), NULL);
}

/* A daemon with the traced one's settings and start time renders the same bytes. */
static bool start_matching_daemon(struct session *session, const struct trace_header *header) {
    static const char *const layouts[] = {
        [1] = "mono", [2] = "stereo", [4] = "quad", [6] = "5.1", [8] = "7.1"};
    char rate[32], block[32], time[48], layout[32];
    snprintf(rate, sizeof rate, "--rate=%d", header->rate);
    snprintf(block, sizeof block, "--block=%d", header->block);
    snprintf(time, sizeof time, "--start-time=%" PRId64, header->time);
    bool is_known =
        (size_t)header->channels < sizeof layouts / sizeof *layouts && layouts[header->channels];
    snprintf(layout, sizeof layout, "--layout=%s", is_known ? layouts[header->channels] : "stereo");
    const char *flags[] = {rate,
                           block,
                           time,
                           layout,
                           "--limit=message_bytes=1073741824",
                           header->has_limiter ? NULL : "--no-limiter",
                           NULL};
    if (!session_connect_offline(session, flags)) return false;
    adopt_profile(session, header->profile);
    return true;
}

static pinna_params *make_params(struct replay *replay, const struct trace_record *record) {
    bool is_bank = strncmp(record->method, "bank.", strlen("bank.")) == 0;
    /* A bank's cues are there only once it has loaded. */
    if (is_bank) replay->unsettled_bytes = UNSETTLED_BYTES_MAX;
    if (!is_bank || wire_kind(wire_member(record->params, "path")) != WIRE_STR) {
        struct wire_writer map = {0};
        retarget_params(&replay->retarget, &map, record->method, record->params);
        replay->unsettled_bytes += map.size + strlen(record->method);
        return params_from_writer(&map);
    }
    char path[OS_PATH_SIZE] = "";
    struct fault fault;
    if (!trace_assets_unpack_bank(&replay->assets, record->params, path, &fault))
        complain("%s", fault.message);
    pinna_params *params = pinna_params_new();
    pinna_params_text(params, "path", path);
    return params;
}

/* A refused call is reported, and the replay goes on. */
static bool make_call(struct replay *replay, const struct trace_record *record) {
    pinna_params *params = make_params(replay, record);
    pinna_client *client = replay->session->client;
    if (!retarget_needs_result(record->method) && replay->unsettled_bytes < UNSETTLED_BYTES_MAX) {
        pinna_notify(client, record->method, params);
        pinna_params_free(params);
        return true;
    }
    replay->unsettled_bytes = 0;
    pinna_reply *reply;
    pinna_error error;
    pinna_status status =
        pinna_call(client, record->method, params, &reply, SESSION_TIMEOUT, &error);
    pinna_params_free(params);
    if (status != PINNA_STALE_HANDLE) session_check(status, &error);
    struct document result = document_of(reply);
    bool has_learnt =
        retarget_learn(&replay->retarget, record->params, record->handle, result.root);
    if (!has_learnt) complain("out of memory");
    document_free(&result);
    pinna_reply_free(reply);
    return has_learnt && status != PINNA_DISCONNECTED && status != PINNA_TIMED_OUT;
}

static void play_records(struct replay *replay) {
    struct stage *stage = &replay->stage;
    struct trace_record record;
    do {
        if (!trace_read_record(&replay->reader, &record)) {
            complain("the trace is cut short after %.2f s", stage->seconds);
            return;
        }
        double due = (double)(record.time - replay->header.time) / replay->header.rate;
        if (due > stage->seconds + 1e-7 && !stage_advance(stage, due - stage->seconds)) return;
        if (record.method && !make_call(replay, &record)) stage->failed = true;
    } while (!record.is_end && !stage->failed && !interrupted());
}

static bool play(struct replay *replay, const char *out) {
    struct session *session = replay->session;
    pinna_error error;
    if ((out && !start_matching_daemon(session, &replay->header)) ||
        !stage_open(&replay->stage, session, REACH_OWN_SCENE, out))
        return false;
    replay->stage.failed = !session_check(
        pinna_sync(session->client, &replay->retarget.new_start, SESSION_TIMEOUT, &error), &error);
    replay->stage.shows_progress = replay->stage.carries_on = true;
    replay->retarget.traced_start = replay->header.time;
    replay->retarget.frames_per_traced_frame = (double)session->info.rate / replay->header.rate;
    if (!replay->stage.failed) play_records(replay);
    return stage_close(&replay->stage);
}

static int run(struct session *session, const struct arguments *arguments) {
    struct replay replay = {.session = session};
    struct wire_bytes file = {0};
    struct fault fault;
    bool is_well = map_file(arguments->words[0], &file, &fault);
    replay.reader.rest = file;
    is_well = is_well && trace_read_header(&replay.reader, &replay.header, &fault);
    if (!is_well) complain("%s: %s", arguments->words[0], fault.message);
    is_well = is_well && play(&replay, arguments_option(arguments, "out"));
    trace_assets_remove(&replay.assets);
    retarget_free(&replay.retarget);
    trace_reader_free(&replay.reader);
    if (file.data) os_file_unmap(file.data, file.size);
    return is_well ? EXIT_DONE : EXIT_FAILED;
}

const struct command replay_command = {
    .name = "replay",
    .usage = "FILE",
    .summary = "play a trace, or render it to a file",
    .details = "A trace that is cut short plays as far as it goes. A rendering has the traced "
               "daemon's rate, speakers and hearing profile.\n"
               " pinnactl replay bug.trace --out bug.wav",
    .options = {{"out", "FILE", "render to a .wav, .flac or .ogg file, as fast as can be"}},
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
