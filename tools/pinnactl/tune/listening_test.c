#include "tune/listening_test.h"

#include <ctype.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "common/stage.h"
#include "platform/clocks.h"
#include "platform/files.h"
#include "platform/terminal.h"

enum { RATE = 48000, PERIOD = RATE / 4, BURST = RATE / 6, EDGE = RATE / 200, FRAME_MS = 16 };

#define LEVEL 0.15f
#define BEEP_HERTZ 660.0f
#define DISTANCE 2.0f

/* Bursts of soft noise: they have the onsets and the treble that the ear finds direction by. */
void listening_test_open(struct listening_test *test, struct session *session) {
    float pcm[PERIOD] = {0}, pitched[PERIOD] = {0}, low = 0;
    struct random random = {1};
    for (int i = 0; i < BURST; i++) {
        float white = random_between(&random, -LEVEL, LEVEL);
        low = lerpf(low, white, 0.1f);
        float envelope = MIN(1, (float)MIN(i, BURST - i) / EDGE);
        pcm[i] = (0.4f * white + 2 * low) * envelope;
        pitched[i] =
            0.7f * pcm[i] + LEVEL / 2 * sinf(2 * PI_F * BEEP_HERTZ / RATE * (float)i) * envelope;
    }
    *test = (struct listening_test){
        .session = session,
        .bursts = pinna_sound_load_pcm(session->client, pcm, PERIOD, RATE, 1, NULL),
        .beeps = pinna_sound_load_pcm(session->client, pitched, PERIOD, RATE, 1, NULL),
    };
}

static pinna_vec3 place_on(struct route route, float share) {
    float angle = lerpf(route.from, route.to, share) * (PI_F / 180), off = DISTANCE * sinf(angle);
    return (pinna_vec3){route.is_vertical ? 0 : off, route.is_vertical ? off : 0,
                        -DISTANCE * cosf(angle)};
}

static void stop(struct listening_test *test) {
    if (test->voice.id) pinna_voice_stop(test->session->client, test->voice, 0);
    test->voice.id = 0;
    pinna_flush(test->session->client);
}

static bool play(struct listening_test *test) {
    stop(test);
    if (test->route.seconds == 0) return true;
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1;
    options.relative = 1;
    options.attenuation = PINNA_ATTENUATION_NONE;
    options.position = place_on(test->route, 0);
    test->voice =
        pinna_play(test->session->client, test->is_pitched ? test->beeps : test->bursts, &options);
    test->started = os_now();
    test->failed = !session_settle(test->session);
    return !test->failed;
}

static void move(struct listening_test *test) {
    float share = (float)(os_now() - test->started) / test->route.seconds;
    if (share >= 1) {
        stop(test);
        return;
    }
    pinna_vec3 place = place_on(test->route, share);
    pinna_voice_move(test->session->client, test->voice, place);
    pinna_flush(test->session->client);
}

/* A byte at a time, so that answers typed ahead stay in stdin for the next question. Spaces are
 * dropped. */
static bool read_line(struct listening_test *test, char line[LISTENING_TEST_ANSWER_SIZE]) {
    int length = 0;
    memset(line, 0, LISTENING_TEST_ANSWER_SIZE);
    while (!interrupted()) {
        if (test->voice.id) move(test);
        if (os_wait_for_input(true, -1, test->voice.id ? FRAME_MS : 10 * FRAME_MS) <= 0) continue;
        unsigned char key;
        if (os_read(OS_STDIN, &key, 1) != 1) return length > 0;
        if (key == '\n') return true;
        if (isgraph(key) && length < LISTENING_TEST_ANSWER_SIZE - 1)
            line[length++] = (char)tolower(key);
    }
    return false;
}

bool listening_test_ask(struct listening_test *test, struct route route,
                        char answer[LISTENING_TEST_ANSWER_SIZE]) {
    test->route = route;
    bool answered;
    do answered = play(test) && read_line(test, answer);
    while (answered && !answer[0]);
    stop(test);
    return answered && strcmp(answer, "q") != 0 && strcmp(answer, "quit") != 0;
}
