#include <stdio.h>
#include <stdlib.h>

#include "model/devices/recorder.h"
#include "platform/files.h"
#include "unit.h"

enum { RATE = 8000 };

static void arrive(struct recorder *recorder, size_t frames) {
    for (float sample = 0.25f; frames--;)
        recorder->output.dropped += !ring_write(&recorder->ring, &sample, 1);
}

/* Stalls the writer until the ring overflows, and gives the recorder once it has ended. */
static struct recorder overflow(int64_t length) {
    char folder[OS_PATH_SIZE], path[2 * OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%s/pinna-XXXXXX", os_temporary_folder());
    ck_assert(os_folder_create_unique(folder));
    snprintf(path, sizeof path, "%s/take.wav", folder);
    struct recorder recorder = {0};
    ck_assert(recorder_init(&recorder, path, RATE, 1, length, &recorder.fault));
    recorder_advance(&recorder);
    arrive(&recorder, recorder.ring.capacity + 10);
    while (recorder_has_work(&recorder)) recorder_advance(&recorder);
    ck_assert(recorder.has_ended);
    recorder_destroy(&recorder);
    ck_assert(os_remove(path) && os_folder_remove(folder));
    return recorder;
}

START_TEST(dropped_samples_end_it_with_an_error) {
    struct recorder recorder = overflow(100 * RATE);
    ck_assert_int_eq(recorder.fault.code, FAULT_IO);
    ck_assert_int_eq(recorder.frames, 8 * RATE);
}
END_TEST

START_TEST(samples_dropped_past_its_end_do_no_harm) {
    struct recorder recorder = overflow(2 * RATE);
    ck_assert_int_eq(recorder.fault.code, FAULT_NONE);
    ck_assert_int_eq(recorder.frames, 2 * RATE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, dropped_samples_end_it_with_an_error);
    tcase_add_test(tests, samples_dropped_past_its_end_do_no_harm);
}
