#include "common/stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/output.h"
#include "platform/clocks.h"
#include "platform/minmax.h"

#define LONGEST_FILE_SECONDS 86400
#define PROGRESS_SECONDS 1.0

/* The daemon knows the file by its temporary name, and the user by `out`. */
static bool check_recording(struct stage *stage, pinna_status status, const pinna_error *error) {
    if (status == PINNA_OK) return true;
    const char *name = os_path_name(stage->file.path);
    const char *named = strstr(error->message, name);
    const char *cause = named ? named + strlen(name) : error->message;
    complain("%s: %s (%s)", stage->out, cause + strspn(cause, "\": "), pinna_status_name(status));
    atomic_file_discard(&stage->file);
    return false;
}

bool stage_open(struct stage *stage, struct session *session, enum reach reach, const char *out) {
    *stage = (struct stage){.session = session, .out = out};
    if (!session_connect(session, out ? REACH_OFFLINE : reach)) return false;
    interrupt_catch();
    pinna_set_frame_time(session->client, 0);
    stage->started = stage->reported = os_now();
    if (!out) return true;
    struct fault fault;
    if (!atomic_file_reserve(&stage->file, out, &fault))
        return complain("%s", fault.message), false;
    pinna_record_options options = PINNA_RECORD_OPTIONS_INIT;
    options.max_seconds = LONGEST_FILE_SECONDS;
    options.overwrite = 1;
    pinna_error error;
    return check_recording(stage,
                           pinna_record_start(session->client, stage->file.path, &options,
                                              &stage->recording, SESSION_TIMEOUT, &error),
                           &error);
}

static void take_event(struct stage *stage, const pinna_event *event) {
    if (!session_check_event(event))
        stage->failed |= !stage->carries_on || event->type == PINNA_EVENT_DISCONNECTED;
    else if (event->type == PINNA_EVENT_RECORD_ENDED && event->handle == stage->recording.id)
        stage->failed = true; /* stopping the recording will say why */
    else if (stage->on_event)
        stage->on_event(stage->context, event);
}

static bool goes_on(const struct stage *stage) {
    return !stage->failed && !interrupted();
}

static void report_progress(struct stage *stage) {
    double now = os_now();
    if (!stage->shows_progress || now - stage->reported < PROGRESS_SECONDS) return;
    stage->reported = now;
    fprintf(stderr, "%.0f s rendered\n", (double)stage->rendered / stage->session->info.rate);
}

static void render_until_due(struct stage *stage) {
    const pinna_info *info = &stage->session->info;
    int64_t due = llround(stage->seconds * info->rate);
    while (stage->rendered < due && goes_on(stage)) {
        int64_t frames = round_up(MIN(due - stage->rendered, info->rate), info->block);
        pinna_error error;
        stage->failed = !session_check(
            pinna_render(stage->session->client, NULL, (uint32_t)frames, SESSION_TIMEOUT, &error),
            &error);
        stage->rendered += frames;
        pinna_event event = PINNA_EVENT_INIT;
        while (!stage->failed && pinna_poll_event(stage->session->client, &event))
            take_event(stage, &event);
        report_progress(stage);
    }
}

static void sleep_until_due(struct stage *stage) {
    pinna_flush(stage->session->client);
    while (goes_on(stage)) {
        double left = MAX(0, stage->started + stage->seconds - os_now());
        pinna_event event = PINNA_EVENT_INIT;
        if (pinna_wait_event(stage->session->client, &event, NULL, MIN(left, INTERRUPT_SECONDS)))
            take_event(stage, &event);
        else if (left == 0)
            break;
    }
}

bool stage_advance(struct stage *stage, double seconds) {
    stage->seconds += seconds;
    if (stage->out && stage->seconds >= LONGEST_FILE_SECONDS) {
        complain("%s: a rendering is at most %d hours long", stage->out,
                 LONGEST_FILE_SECONDS / 3600);
        stage->failed = true;
    }
    (stage->out ? render_until_due : sleep_until_due)(stage);
    pinna_set_frame_time(stage->session->client, stage->seconds);
    return goes_on(stage);
}

bool stage_close(struct stage *stage) {
    struct session *session = stage->session;
    if (!stage->failed && !stage->carries_on) stage->failed = !session_settle(session);
    if (!stage->out) return !stage->failed;
    int64_t frames;
    pinna_error error;
    if (!check_recording(
            stage,
            pinna_record_stop(session->client, stage->recording, &frames, SESSION_TIMEOUT, &error),
            &error))
        return false;
    if (!stage->failed && interrupted() && stage->file.replaces) {
        complain("%s: the rendering was interrupted, so the old file stays", stage->out);
        stage->failed = true;
    }
    if (stage->failed) return atomic_file_discard(&stage->file), false;
    struct fault fault;
    if (!atomic_file_commit(&stage->file, &fault)) return complain("%s", fault.message), false;
    if (stage->shows_progress)
        complain("wrote %s: %.2f s of audio in %.2f s", stage->out,
                 (double)frames / session->info.rate, os_now() - stage->started);
    return true;
}
