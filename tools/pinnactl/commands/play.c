#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/command.h"
#include "common/endings.h"
#include "common/loading.h"
#include "common/output.h"
#include "common/pairs.h"

/* For `progress_events`. */
static void report_progress(const struct session *session, const pinna_event *event,
                            const pinna_reply *details) {
    if (event->type != PINNA_EVENT_VOICE_STARTED && event->type != PINNA_EVENT_VOICE_LOOPED &&
        event->type != PINNA_EVENT_VOICE_MARKER)
        return;
    if (session->json)
        print_reply(session, details);
    else if (event->type == PINNA_EVENT_VOICE_MARKER)
        say("%s", event->text);
}

/* After Ctrl-C there is no need to stop it: a voice fades out when its connection ends. */
static int wait_for_end(struct session *session, uint64_t voice, bool only_if_over) {
    int status = EXIT_DONE;
    for (bool is_over = false; !is_over && !interrupted();) {
        pinna_event event = PINNA_EVENT_INIT;
        pinna_reply *details;
        if (!pinna_wait_event(session->client, &event, &details,
                              only_if_over ? 0 : INTERRUPT_SECONDS)) {
            is_over = only_if_over;
        } else if (!session_check_event(&event)) {
            status = EXIT_FAILED, is_over = true;
        } else if (event.type == PINNA_EVENT_VOICE_ENDED && event.handle == voice) {
            bool is_routine = only_if_over && event.reason == PINNA_ENDED_FINISHED;
            status = is_routine ? EXIT_DONE : report_end(session, &event, details), is_over = true;
        } else if (!only_if_over && event.handle == voice) {
            report_progress(session, &event, details);
        }
        pinna_reply_free(details);
    }
    return status;
}

static int follow(struct session *session, const pinna_reply *reply, bool detaches) {
    uint64_t voice = (uint64_t)pinna_reply_integer(reply, "handle", 0);
    if (!detaches) return wait_for_end(session, voice, false);
    if (!session_call(session, "sync", NULL, NULL) ||
        wait_for_end(session, voice, true) != EXIT_DONE)
        return EXIT_FAILED;
    if (session->json)
        print_reply(session, reply);
    else
        say("%" PRIu64, voice);
    return EXIT_DONE;
}

/* Takes a word that is for sound.load, or that stands for an option. */
static bool take_switch(char **words, int *count, const char *word) {
    for (int i = 0; i < *count; i++) {
        if (strcmp(words[i], word) != 0) continue;
        words[i] = words[--*count];
        return true;
    }
    return false;
}

static bool read_byte_count(const struct arguments *arguments, const char *option, int64_t *count) {
    const char *text = arguments_option(arguments, option);
    char *end;
    if (!text) return true;
    *count = strtoll(text, &end, 10);
    if (end > text && !*end && *count >= 0) return true;
    complain("--%s must be a number of bytes, not \"%s\"", option, text);
    return false;
}

static int run(struct session *session, const struct arguments *arguments) {
    char **words = arguments->words + 1;
    int count = arguments->count - 1;
    pinna_sound_options options = PINNA_SOUND_OPTIONS_INIT;
    if (!read_byte_count(arguments, "byte-offset", &options.byte_offset) ||
        !read_byte_count(arguments, "byte-length", &options.byte_length))
        return EXIT_USAGE;
    options.stream =
        take_switch(words, &count, "stream=true") || arguments_option(arguments, "stream");
    if (take_switch(words, &count, "ambisonic=ambix")) options.ambisonic = PINNA_AMBISONIC_AMBIX;
    if (take_switch(words, &count, "ambisonic=fuma")) options.ambisonic = PINNA_AMBISONIC_FUMA;
    bool detaches =
        take_switch(words, &count, "detach=true") || arguments_option(arguments, "detach");
    pinna_params *params = pairs_to_params("voice.play", words, count);
    if (!params) return EXIT_USAGE;

    pinna_sound sound;
    pinna_error error;
    if (!session_connect(session, REACH_ANY) ||
        !session_check(load_sound(session, arguments->words[0], &options, &sound, &error),
                       &error)) {
        pinna_params_free(params);
        return EXIT_FAILED;
    }
    interrupt_catch();
    pinna_params_integer(params, "sound", (int64_t)sound.id);
    if (detaches) pinna_params_bool(params, "detach", 1);
    pinna_reply *reply;
    if (!session_call(session, "voice.play", params, &reply)) return EXIT_FAILED;
    int status = follow(session, reply, detaches);
    pinna_reply_free(reply);
    return status;
}

const struct command play_command = {
    .name = "play",
    .usage = "FILE [KEY=VALUE...]",
    .summary = "play a sound file",
    .details = "It starts a daemon if none runs, and waits for the sound to end; Ctrl-C stops it. "
               "With - for FILE it reads the file from a pipe. ambisonic=ambix or ambisonic=fuma "
               "plays it as a sound field. With progress_events=true it prints the name of each "
               "marker as it is heard.\n"
               " pinnactl play door.ogg position=3,0,-2\n"
               " v=$(pinnactl play --detach rain.ogg loop=true)\n"
               " espeak-ng --stdout hi | pinnactl play -",
    .method = "voice.play",
    .options = {{"detach", NULL, "print the voice's handle, and return while it plays on"},
                {"stream", NULL, "decode as it plays: for long files"},
                {"byte-offset", "N", "where the sound begins in FILE, such as a pack"},
                {"byte-length", "N", "its size there"}},
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .run = run,
};
