#include <math.h>
#include <stdio.h>

#include "common/command.h"
#include "common/output.h"

#define METER_SECONDS 0.1
#define LINE_SECONDS 1.0 /* between plain lines, which a screen reader has to keep up with */
enum { METER_WIDTH = 40, METER_RANGE_DB = 60 };

struct meter {
    bool is_drawn, is_printed;
    double rate;
    double printed_at, peak; /* of plain lines */
};

static void draw(double seconds, double level) {
    char bar[METER_WIDTH + 1] = "";
    double db = fmax(20 * log10(level + 1e-9), -METER_RANGE_DB);
    for (int cell = 0; cell < METER_WIDTH; cell++)
        bar[cell] = cell < METER_WIDTH * (1 + db / METER_RANGE_DB) ? '#' : '-';
    printf("\r%7.1f s  [%s] %3.0f dB\033[K", seconds, bar, db);
    fflush(stdout);
}

static void show(struct meter *meter, double seconds, double level) {
    if (meter->is_drawn) draw(seconds, level);
    meter->peak = fmax(meter->peak, level);
    if (!meter->is_printed || seconds < meter->printed_at + LINE_SECONDS) return;
    meter->printed_at = floor(seconds);
    if (meter->peak > 1e-5)
        say("%.0f s, peak %.0f dB", meter->printed_at, 20 * log10(meter->peak));
    else
        say("%.0f s, silence", meter->printed_at);
    meter->peak = 0;
}

static bool call_on(struct session *session, const char *method, pinna_recording recording,
                    pinna_reply **reply) {
    pinna_params *params = pinna_params_new();
    pinna_params_integer(params, "handle", (int64_t)recording.id);
    return session_call(session, method, params, reply);
}

static bool follow(struct session *session, pinna_recording recording, struct meter *meter) {
    for (bool ended = false; !ended && !interrupted();) {
        pinna_wait_event(session->client, &(pinna_event)PINNA_EVENT_INIT, NULL, METER_SECONDS);
        pinna_reply *state;
        if (!call_on(session, "record.get", recording, &state)) return false;
        show(meter, pinna_reply_number(state, "frames", 0) / meter->rate,
             pinna_reply_number(state, "level", 0));
        ended = pinna_reply_integer(state, "ended", 0);
        pinna_reply_free(state);
    }
    if (meter->is_drawn) putchar('\n');
    return true;
}

static bool finish(struct session *session, pinna_recording recording, const char *path) {
    pinna_reply *reply;
    if (!call_on(session, "record.stop", recording, &reply)) return false;
    if (session->json)
        print_reply(session, reply);
    else
        say("recorded %.2f s to %s",
            pinna_reply_number(reply, "frames", 0) / pinna_reply_number(reply, "rate", 1), path);
    pinna_reply_free(reply);
    return true;
}

static bool record(struct session *session, const struct arguments *arguments,
                   pinna_record_options *options, const pinna_capture_options *input) {
    const char *path = arguments->words[0];
    pinna_client *client = session->client;
    pinna_recording recording;
    pinna_error error;
    if (input->device &&
        !session_check(
            pinna_capture_open(client, input, &options->capture, SESSION_TIMEOUT, &error), &error))
        return false;
    if (!session_check(
            pinna_record_start(client, path, options, &recording, SESSION_TIMEOUT, &error), &error))
        return false;
    struct meter meter = {.rate = input->rate ? input->rate : session->info.rate};
    meter.is_drawn = !session->json && output_is_screen() && !arguments_option(arguments, "plain");
    meter.is_printed = !session->json && !meter.is_drawn;
    return follow(session, recording, &meter) && finish(session, recording, path);
}

static int run(struct session *session, const struct arguments *arguments) {
    pinna_record_options options = PINNA_RECORD_OPTIONS_INIT;
    pinna_capture_options input = PINNA_CAPTURE_OPTIONS_INIT;
    double seconds = options.max_seconds, channels = 1, rate = 0;
    if (!arguments_number(arguments, "seconds", 0.001, 7 * 86400, &seconds) ||
        !arguments_number(arguments, "channels", 1, 32, &channels) ||
        !arguments_number(arguments, "rate", 1000, 384000, &rate))
        return EXIT_USAGE;
    input.device = arguments_option(arguments, "input");
    if (!input.device && (rate > 0 || arguments_option(arguments, "channels"))) {
        complain("--rate and --channels are for --input");
        return EXIT_USAGE;
    }
    input.channels = (int32_t)channels;
    input.rate = (int32_t)rate;
    options.max_seconds = (float)seconds;
    options.overwrite = arguments_option(arguments, "overwrite") != NULL;
    options.source = session->scene ? PINNA_RECORD_SCENE : PINNA_RECORD_OUTPUT;
    if (!session_connect(session, REACH_ANY)) return EXIT_FAILED;
    interrupt_catch();
    return record(session, arguments, &options, &input) ? EXIT_DONE : EXIT_FAILED;
}

const struct command record_command = {
    .name = "record",
    .usage = "FILE",
    .summary = "record the output, a scene or a microphone, with a level meter",
    .details =
        "FILE ends in .wav, .flac or .ogg. It records the whole output, or with --scene that "
        "scene alone. Ctrl-C ends it early, with a whole file.\n"
        " pinnactl record fight.flac --seconds 120\n"
        " pinnactl record hello.wav --input default",
    .options = {{"seconds", "N", "the longest it may be (30 unless told)"},
                {"overwrite", NULL, "replace FILE if it exists"},
                {"input", "ID", "record this microphone instead; \"default\" is the system's"},
                {"channels", "N", "of the microphone (1 unless told)"},
                {"rate", "HZ", "of the microphone (the mixer's unless told)"},
                {"plain", NULL, "print the level as one line a second, for a screen reader"}},
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
