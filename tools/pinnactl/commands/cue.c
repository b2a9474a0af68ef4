#include "common/command.h"
#include "common/output.h"
#include "common/pairs.h"
#include "common/stage.h"

#define STEP_SECONDS 0.02
#define DEFAULT_FILE_SECONDS 30

struct audition {
    uint64_t voice;
    bool ended;
    int32_t reason;
};

static void note_end(void *context, const pinna_event *event) {
    struct audition *audition = context;
    if (event->type != PINNA_EVENT_VOICE_ENDED || event->handle != audition->voice) return;
    audition->ended = true;
    audition->reason = event->reason;
}

static bool load_bank(struct session *session, const char *path) {
    pinna_error error;
    return session_check(pinna_bank_load(session->client, path, 0, SESSION_TIMEOUT, &error),
                         &error);
}

/* Takes over `params`. */
static bool audition(struct stage *stage, pinna_params *params, double seconds) {
    pinna_reply *reply;
    if (!session_call(stage->session, "cue.play", params, &reply)) return false;
    struct audition audition = {.voice = (uint64_t)pinna_reply_integer(reply, "handle", 0)};
    if (stage->session->json) print_reply(stage->session, reply);
    pinna_reply_free(reply);
    stage->on_event = note_end;
    stage->context = &audition;
    while (!audition.ended && stage->seconds < seconds && stage_advance(stage, STEP_SECONDS))
        continue;
    stage->on_event = NULL;
    stage->context = NULL;
    if (audition.reason == PINNA_ENDED_REFUSED)
        complain("the cue was refused: it is cooling down, or the scene is full");
    if (audition.reason == PINNA_ENDED_FAILED) complain("the cue's sound failed");
    return audition.reason != PINNA_ENDED_REFUSED && audition.reason != PINNA_ENDED_FAILED;
}

static pinna_params *read_params(const struct arguments *arguments) {
    pinna_params *params = pairs_to_params("cue.play", arguments->words + 1, arguments->count - 1);
    if (params) pinna_params_text(params, "name", arguments->words[0]);
    return params;
}

static int run(struct session *session, const struct arguments *arguments) {
    const char *bank = arguments_option(arguments, "bank"),
               *out = arguments_option(arguments, "out");
    double seconds = out ? DEFAULT_FILE_SECONDS : 1e9;
    if (!arguments_number(arguments, "seconds", 0.001, 86400, &seconds)) return EXIT_USAGE;
    if (out && !bank) {
        complain("--out needs --bank, since it renders in a daemon of its own");
        return EXIT_USAGE;
    }
    pinna_params *params = read_params(arguments);
    if (!params) return EXIT_USAGE;
    struct stage stage;
    if (!stage_open(&stage, session, bank ? REACH_OWN_SCENE : REACH_EXISTING, out)) {
        pinna_params_free(params);
        return EXIT_FAILED;
    }
    bool loaded = !bank || load_bank(session, bank);
    if (!loaded) pinna_params_free(params);
    if (!loaded || !audition(&stage, params, seconds)) stage.failed = true;
    return stage_close(&stage) ? EXIT_DONE : EXIT_FAILED;
}

const struct command cue_command = {
    .name = "cue",
    .usage = "NAME [KEY=VALUE...]",
    .summary = "audition a cue, and wait for its end",
    .details = "With --bank, the cue comes from that file. Without it, it is one that the scene "
               "already has, such as a running game's. Ctrl-C stops it.\n"
               " pinnactl cue footstep --bank sounds/level1.json position=2,0,-1",
    .method = "cue.play",
    .options = {{"bank", "FILE", "load this bank first"},
                {"seconds", "N", "stop after so long (with --out, 30 unless told)"},
                {"out", "FILE", "render to this file instead"}},
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .run = run,
};
