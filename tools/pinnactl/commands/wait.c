#include <math.h>
#include <stdlib.h>

#include "common/command.h"
#include "common/endings.h"
#include "common/output.h"
#include "common/pairs.h"
#include "platform/clocks.h"

struct waiting {
    struct session *session;
    uint64_t *voices; /* 0 once one has ended */
    int count, status;
};

/* Returns false if no event came. */
static bool take_event(struct waiting *waiting, double timeout) {
    pinna_event event = PINNA_EVENT_INIT;
    pinna_reply *details;
    if (!pinna_wait_event(waiting->session->client, &event, &details, timeout)) return false;
    for (int i = 0; event.type == PINNA_EVENT_VOICE_ENDED && i < waiting->count; i++) {
        if (waiting->voices[i] != event.handle) continue;
        waiting->voices[i] = 0;
        if (report_end(waiting->session, &event, details) != EXIT_DONE)
            waiting->status = EXIT_FAILED;
    }
    pinna_reply_free(details);
    return true;
}

/* Events give the reason for an end. They miss a voice that ended earlier, and do not come over
 * TCP, so the voice is also asked after. */
static bool wait_for(struct waiting *waiting, const uint64_t *voice, double deadline) {
    while (*voice) {
        pinna_voice_info info = PINNA_VOICE_INFO_INIT;
        pinna_error error;
        if (!session_check(pinna_voice_get(waiting->session->client, (pinna_voice){*voice}, &info,
                                           SESSION_TIMEOUT, &error),
                           &error))
            return false;
        while (take_event(waiting, 0)) continue;
        if (!*voice || info.state == PINNA_VOICE_STOPPED) break;
        if (os_now() >= deadline) return complain("the time is up, and a voice goes on"), false;
        for (double end = fmin(os_now() + INTERRUPT_SECONDS, deadline); *voice && os_now() < end;)
            take_event(waiting, fmax(end - os_now(), 0));
    }
    return true;
}

static int wait_for_all(struct waiting *waiting, const struct arguments *arguments) {
    struct session *session = waiting->session;
    double seconds = INFINITY;
    if (!arguments_number(arguments, "seconds", 0, 1e9, &seconds)) return EXIT_USAGE;
    for (int i = 0; i < waiting->count; i++)
        if (!parse_handle(arguments->words[i], &waiting->voices[i])) return EXIT_USAGE;
    if (!session_connect(session, REACH_EXISTING) ||
        (!session->info.remote && !session_call(session, "monitor", NULL, NULL)))
        return EXIT_FAILED;
    double deadline = os_now() + seconds;
    for (int i = 0; i < waiting->count; i++)
        if (!wait_for(waiting, &waiting->voices[i], deadline)) return EXIT_FAILED;
    return waiting->status;
}

static int run(struct session *session, const struct arguments *arguments) {
    struct waiting waiting = {session, calloc((size_t)arguments->count, sizeof(uint64_t)),
                              arguments->count, EXIT_DONE};
    if (!waiting.voices) return complain("out of memory"), EXIT_FAILED;
    int status = wait_for_all(&waiting, arguments);
    free(waiting.voices);
    return status;
}

const struct command wait_command = {
    .name = "wait",
    .usage = "HANDLE...",
    .summary = "wait for voices to end",
    .details = "A voice that has already ended is no mistake. The exit status is 1 if one is "
               "stolen or fails meanwhile. Ctrl-C leaves them playing.\n"
               " v=$(pinnactl play --detach intro.ogg)\n"
               " pinnactl wait \"$v\"",
    .options = {{"seconds", "N", "give up after this long, with the status 1"}},
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .run = run,
};
