#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/numbers.h"
#include "base/random.h"
#include "dsp/stream.h"
#include "mix/voices/reader.h"
#include "unit.h"

enum { FRAMES = 500000, AHEAD = 30000, WINDOW = 700 };

/* Each frame holds its own number, plus one so that silence is told apart. */
static bool store_wanted_page(struct stream *stream) {
    int64_t page = stream_wanted_page(stream);
    if (page < 0) return false;
    float pcm[STREAM_PAGE_FRAMES];
    for (int i = 0; i < STREAM_PAGE_FRAMES; i++)
        pcm[i] = (float)(page * STREAM_PAGE_FRAMES + i + 1);
    stream_store_page(stream, page, pcm);
    return true;
}

/* Gives how many frames were there. Every other one must be silence. */
static int read_window(struct stream *stream, int64_t first) {
    float window[WINDOW];
    stream_read(stream, first, WINDOW, (float *[]){window}, 0);
    int right = 0, silent = 0;
    for (int i = 0; i < WINDOW; i++) {
        if (window[i] == 0)
            silent++;
        else
            right += window[i] == (float)(first + i + 1);
    }
    ck_assert_int_eq(right + silent, WINDOW);
    return right;
}

static struct stream_course random_course(struct random *random) {
    struct stream_course course = {.frame = random_below(random, FRAMES - WINDOW),
                                   .looping = random_below(random, 2),
                                   .seek = STREAM_NO_SEEK};
    course.loop_end = course.frame + 1 + random_below(random, 2 * AHEAD);
    course.loop_end = MIN(course.loop_end, FRAMES);
    course.loop_start = random_below(random, (uint32_t)course.loop_end);
    if (random_below(random, 3) == 0) course.seek = random_below(random, FRAMES - WINDOW);
    return course;
}

START_TEST(every_course_fits_and_is_then_readable) {
    struct stream *stream = stream_create(1, FRAMES, AHEAD);
    struct random random = {1};
    for (int round = 0; round < 500; round++) {
        struct stream_course course = random_course(&random);
        stream_follow(stream, &course);
        for (int pages = 0; store_wanted_page(stream); pages++) ck_assert_int_lt(pages, 30);
        int64_t until_seam = course.looping ? course.loop_end - course.frame : AHEAD;
        ck_assert(stream_has(stream, course.frame - STREAM_HISTORY_FRAMES, STREAM_HISTORY_FRAMES));
        ck_assert(stream_has(stream, course.frame, until_seam));
        if (course.seek != STREAM_NO_SEEK)
            ck_assert_int_eq(read_window(stream, course.seek), WINDOW);
        else
            ck_assert(stream_has(stream, course.loop_start, STREAM_PAGE_FRAMES));
    }
    stream_free(stream);
}
END_TEST

struct shared {
    struct stream *stream;
    _Atomic bool done;
};

static void *keep_filled(void *context) {
    struct shared *shared = context;
    while (!shared->done)
        if (!store_wanted_page(shared->stream)) sched_yield();
    return NULL;
}

START_TEST(a_reader_never_sees_a_page_that_is_being_replaced) {
    struct shared shared = {stream_create(1, FRAMES, AHEAD), false};
    pthread_t writer;
    ck_assert_int_eq(pthread_create(&writer, NULL, keep_filled, &shared), 0);
    struct random random = {2};
    int64_t previous = 0;
    for (int round = 0; round < 100; round++) {
        struct stream_course course = random_course(&random);
        course.looping = false;
        stream_follow(shared.stream, &course);
        while (read_window(shared.stream, course.frame) < WINDOW) {
            read_window(shared.stream, previous);
            sched_yield();
        }
        previous = course.frame;
    }
    shared.done = true;
    pthread_join(writer, NULL);
    stream_free(shared.stream);
}
END_TEST

START_TEST(a_full_feed_keeps_its_history) {
    struct stream *stream = stream_create_feed(1, AHEAD);
    struct random random = {3};
    for (int64_t playhead = 0; playhead < FRAMES; playhead += random_below(&random, AHEAD)) {
        stream_follow(stream, &(struct stream_course){.frame = playhead});
        float next;
        do next = (float)(stream_frames(stream) + 1);
        while (stream_append(stream, &next, 1));
        ck_assert_int_eq(stream_buffered(stream), AHEAD);
        ck_assert_int_eq(read_window(stream, MAX(0, playhead - STREAM_HISTORY_FRAMES)), WINDOW);
        ck_assert_int_eq(read_window(stream, playhead + AHEAD - 10), 10);
    }
    stream_free(stream);
}
END_TEST

START_TEST(a_woken_voice_stays_silent_until_it_has_a_tenth_of_a_second) {
    enum { RATE = 48000, BLOCK = 256 };
    struct stream *stream = stream_create(1, FRAMES, AHEAD);
    struct reader reader;
    reader_init(&reader, 0);
    reader_give_source(&reader,
                       &(struct voice_source){.stream = stream, .rate = RATE, .channels = 1});
    reader.job.step = STEP_ONE;
    reader_skip_until_decoded(&reader, RATE);
    reader_report(&reader, &reader.job.playhead, -1);
    int pages = 0;
    for (; !reader_catch_up(&reader, BLOCK, BLOCK, RATE); pages++)
        ck_assert(store_wanted_page(stream));
    ck_assert_int_eq(pages, (BLOCK + RATE / 10) / STREAM_PAGE_FRAMES + 1);
    stream_free(stream);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_course_fits_and_is_then_readable);
    tcase_add_test(tests, a_reader_never_sees_a_page_that_is_being_replaced);
    tcase_add_test(tests, a_full_feed_keeps_its_history);
    tcase_add_test(tests, a_woken_voice_stays_silent_until_it_has_a_tenth_of_a_second);
}
