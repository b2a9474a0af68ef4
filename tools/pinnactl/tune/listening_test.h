/* One question of pinnactl tune: plays a test sound, and waits for a typed answer. The
 * sound is short, so that a screen reader can be heard. */
#pragma once

#include "common/session.h"

enum { LISTENING_TEST_ANSWER_SIZE = 32 };

/* The sound's path, in degrees clockwise from straight ahead. With 0 seconds nothing plays. */
struct route {
    float from, to, seconds;
    bool is_vertical; /* the degrees are upward instead */
};

struct listening_test {
    struct session *session;
    pinna_sound bursts, beeps;
    bool is_pitched; /* it plays the beeps, in which a shift of pitch can be heard */
    pinna_voice voice;
    struct route route;
    double started;
    bool failed;
};

void listening_test_open(struct listening_test *test, struct session *session);

/* Plays the sound, again on each empty line, until something else is typed: that is the answer, in
 * lower case. False when the player quits, the input ends or a call fails. */
bool listening_test_ask(struct listening_test *test, struct route route,
                        char answer[LISTENING_TEST_ANSWER_SIZE]);
