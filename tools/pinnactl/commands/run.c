#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/command.h"
#include "common/document.h"
#include "common/loading.h"
#include "common/output.h"
#include "common/stage.h"
#include "platform/files.h"
#include "platform/minmax.h"
#include "protocol/text_file.h"
#include "script/script.h"

#define STEP_SECONDS 0.01
#define ENDLESS_CHECK_SECONDS 0.25
#define LAST_FADE_SECONDS 0.015
enum { HANDLE_TEXT_SIZE = 24 };

struct runner {
    const char *path;
    struct script script;
    struct stage stage;
    double fades_until; /* when the last stop so far is over */
    bool has_queues;    /* some voice was started `after` another */
    uint64_t awaited;
    bool has_ended; /* the awaited voice; or with none, any voice */
};

static void report(void *runner, const struct fault *fault) {
    complain("%s: %s", ((struct runner *)runner)->path, fault->message);
}

static bool fail_at(const struct runner *runner, const struct step *step, const char *message) {
    complain("%s: line %d: %s", runner->path, step->line, message);
    return false;
}

static bool read_script(struct runner *runner, char folder[OS_PATH_SIZE]) {
    struct wire_writer bytes = {0};
    struct fault fault;
    bool is_read = text_file_read(&bytes, runner->path, SCRIPT_BYTES_MAX, &fault);
    if (!is_read) complain("%s", fault.message);
    if (is_read && os_path_resolve(runner->path, folder)) {
        char *slash = strrchr(folder, '/');
        slash[slash == folder] = '\0'; /* the root keeps its slash */
        runner->script.context.folder = folder;
    }
    is_read = is_read && script_read(&runner->script, bytes.data, bytes.size, report, runner);
    wire_writer_free(&bytes);
    return is_read;
}

static void locate(const struct script *script, const char *file, char path[OS_PATH_SIZE]) {
    bool is_whole = os_path_is_absolute(file) || !script->context.folder;
    snprintf(path, OS_PATH_SIZE, "%s%s%s", is_whole ? "" : script->context.folder,
             is_whole ? "" : "/", file);
    if (os_path_exists(path)) return;
    for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
}

static bool load_file(struct runner *runner, struct session *session, struct step *step) {
    for (const struct step *earlier = runner->script.steps; earlier != step;
         earlier = earlier->next) {
        if (!earlier->file || earlier->streams != step->streams ||
            earlier->ambisonic != step->ambisonic || strcmp(earlier->file, step->file) != 0)
            continue;
        step->first_value = earlier->first_value;
        return true;
    }
    char path[OS_PATH_SIZE], *text = wire_arena_alloc(runner->script.arena, HANDLE_TEXT_SIZE);
    if (!text) return fail_at(runner, step, "out of memory");
    locate(&runner->script, step->file, path);
    pinna_sound sound;
    pinna_error error;
    pinna_sound_options options = PINNA_SOUND_OPTIONS_INIT;
    options.stream = step->streams;
    options.ambisonic = step->ambisonic;
    if (load_sound(session, path, &options, &sound, &error) != PINNA_OK)
        return fail_at(runner, step, error.message);
    snprintf(text, HANDLE_TEXT_SIZE, "%" PRIu64, sound.id);
    step->first_value = text;
    return true;
}

static bool load_files(struct runner *runner, struct session *session) {
    runner->script.context.keeps_paths = session->info.remote;
    for (struct step *step = runner->script.steps; step; step = step->next)
        if (step->file && !load_file(runner, session, step)) return false;
    return true;
}

static bool is_stop(const char *method) {
    return strncmp(method, "voice.stop", strlen("voice.stop")) == 0 ||
           strcmp(method, "emitter.free") == 0 || strcmp(method, "group.free") == 0;
}

static const char *value_of(const struct step *step, const char *key) {
    for (int i = 0; i < step->count; i++)
        if (strncmp(step->words[i], key, strlen(key)) == 0) return step->words[i] + strlen(key);
    return NULL;
}

static void note_fade(struct runner *runner, const struct step *step) {
    const char *text = value_of(step, "fade=");
    double fade = text ? strtod(text, NULL) : 0;
    runner->fades_until =
        MAX(runner->fades_until, runner->stage.seconds + fade + LAST_FADE_SECONDS);
}

static bool make_call(struct runner *runner, const struct step *step) {
    struct session *session = runner->stage.session;
    struct wire_writer map = {0};
    struct fault fault;
    bool is_written = script_write_params(&runner->script, step, &map, &fault);
    pinna_params *params = params_from_writer(&map);
    pinna_reply *reply = NULL;
    pinna_error error;
    pinna_status status = is_written ? pinna_call(session->client, step->method, params, &reply,
                                                  SESSION_TIMEOUT, &error)
                                     : PINNA_INVALID;
    pinna_params_free(params);
    if (is_stop(step->method)) note_fade(runner, step);
    runner->has_queues |= value_of(step, "after=") != NULL;
    if (step->result) step->result->handle = (uint64_t)pinna_reply_integer(reply, "handle", 0);
    bool is_play = strstr(step->method, ".play") != NULL;
    if (!step->result && !is_play && pinna_reply_count(reply, "")) print_reply(session, reply);
    pinna_reply_free(reply);
    /* A voice that has ended before a line reaches it is no mistake. */
    if (status == PINNA_OK || (status == PINNA_STALE_HANDLE && !is_play)) return true;
    return fail_at(runner, step, is_written ? error.message : fault.message);
}

static void note_event(void *context, const pinna_event *event) {
    struct runner *runner = context;
    if (event->type == PINNA_EVENT_VOICE_ENDED &&
        (!runner->awaited || event->handle == runner->awaited))
        runner->has_ended = true;
}

/* Lets time pass in small steps, until the voice ends or it is time to look again. */
static bool await_end(struct runner *runner, uint64_t voice) {
    const pinna_info *info = &runner->stage.session->info;
    double step = runner->stage.out ? (double)info->block / info->rate : STEP_SECONDS;
    double until = runner->stage.seconds + ENDLESS_CHECK_SECONDS;
    runner->awaited = voice;
    runner->has_ended = false;
    while (!runner->has_ended && runner->stage.seconds < until)
        if (!stage_advance(&runner->stage, step)) return false;
    return true;
}

static bool wait_for_voice(struct runner *runner, const struct step *step) {
    for (;;) {
        pinna_voice voice = {step->voice->handle};
        pinna_voice_info info = PINNA_VOICE_INFO_INIT;
        pinna_error error;
        if (pinna_voice_get(runner->stage.session->client, voice, &info, SESSION_TIMEOUT, &error) !=
            PINNA_OK)
            return fail_at(runner, step, error.message);
        if (info.state == PINNA_VOICE_STOPPED) return true;
        bool is_endless = (info.loop || info.state == PINNA_VOICE_PAUSED) &&
                          runner->stage.seconds > runner->fades_until;
        if (is_endless && runner->stage.out)
            return fail_at(runner, step, "it loops or is paused, and would never end");
        if (!await_end(runner, voice.id) || runner->has_ended) return true;
    }
}

/* Whether a voice will end by itself. One that has not started may be queued after a loop. */
static bool has_one_shots(struct session *session, bool has_queues) {
    struct document list;
    if (!session_fetch(session, "voice.list", &list)) return false;
    bool has_playing = false, has_queued = false, has_endless = false;
    const struct wire_value *voices = wire_member(list.root, "voices");
    for (size_t i = 0; i < wire_count(voices); i++) {
        const struct wire_value *voice = wire_item(voices, i);
        bool is_endless = wire_bool(wire_member(voice, "loop")) ||
                          strcmp(document_text(&list, voice, "state"), "playing") != 0;
        *(is_endless                                 ? &has_endless
          : wire_bool(wire_member(voice, "started")) ? &has_playing
                                                     : &has_queued) = true;
    }
    document_free(&list);
    return has_playing || (has_queued && !(has_endless && has_queues));
}

static void play_out(struct runner *runner) {
    struct stage *stage = &runner->stage;
    if (!stage_advance(stage, MAX(STEP_SECONDS, runner->fades_until - stage->seconds))) return;
    while (has_one_shots(stage->session, runner->has_queues))
        if (!await_end(runner, 0)) return;
    if (!stage->out) return;
    pinna_stop_all(stage->session->client, NULL, 0);
    stage_advance(stage, LAST_FADE_SECONDS);
}

static bool perform(struct runner *runner) {
    struct stage *stage = &runner->stage;
    stage->shows_progress = true;
    stage->on_event = note_event;
    stage->context = runner;
    for (const struct step *step = runner->script.steps; step; step = step->next) {
        if (step->kind == STEP_CALL && !make_call(runner, step)) return false;
        if (step->kind == STEP_WAIT_VOICE && !wait_for_voice(runner, step)) return false;
        if (step->kind == STEP_WAIT_SECONDS) stage_advance(stage, step->seconds);
        if (stage->failed || interrupted()) return true;
    }
    play_out(runner);
    return true;
}

static int run(struct session *session, const struct arguments *arguments) {
    struct runner runner = {.path = arguments->words[0]};
    const char *out = arguments_option(arguments, "out");
    char folder[OS_PATH_SIZE];
    bool is_well = read_script(&runner, folder);
    if (is_well && !arguments_option(arguments, "check")) {
        is_well = session_connect(session, out ? REACH_OFFLINE : REACH_OWN_SCENE) &&
                  load_files(&runner, session) &&
                  stage_open(&runner.stage, session, REACH_OWN_SCENE, out);
        if (is_well) {
            if (!perform(&runner)) runner.stage.failed = true;
            is_well = stage_close(&runner.stage);
        }
    }
    script_free(&runner.script);
    return is_well ? EXIT_DONE : EXIT_FAILED;
}

const struct command run_command = {
    .name = "run",
    .usage = "FILE",
    .summary = "play a script, or render it to a file",
    .details =
        "A script has a command on each line: play, cue, set, stop, call or wait. Every line is "
        "checked, and every sound loaded, before anything plays. Paths are relative to the "
        "script. It plays in a scene of its own, and ends when only loops are left.\n"
        " rain = play \"light rain.ogg\" loop=true   # name the handle\n"
        " wait 2\n"
        " door = play door.ogg position=3,0,-2\n"
        " wait door\n"
        " stop rain fade=1",
    .options = {{"out", "FILE", "render to a .wav, .flac or .ogg file, as fast as can be"},
                {"check", NULL, "only check the lines; it needs no daemon"}},
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
