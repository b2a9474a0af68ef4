#include "base/numbers.h"
#include "device/converter.h"
#include "unit.h"

enum { BLOCK = 100, SKIPPED = 2000 };

struct outcome {
    double peak, impurity; /* the largest departure from a pure tone of that frequency */
    int frames;
};

static struct outcome convert_a_second(int from, int to, double hz) {
    struct converter *converter =
        converter_create((struct format){from, 1}, (struct format){to, 1}, NULL, BLOCK);
    struct outcome outcome = {0};
    double last = 0, before = 0, turn = 2 * cos(2 * M_PI * hz / to);
    for (int first = 0; first < from; first += BLOCK) {
        float in[BLOCK];
        for (int index = 0; index < BLOCK; index++)
            in[index] = (float)sin(2 * M_PI * hz * (first + index) / from);
        int made;
        const float *out = converter_run(converter, in, BLOCK, &made);
        for (int index = 0; index < made; index++) {
            if (outcome.frames++ > SKIPPED) {
                outcome.peak = fmax(outcome.peak, fabsf(out[index]));
                outcome.impurity = fmax(outcome.impurity, fabs(out[index] - turn * last + before));
            }
            before = last;
            last = out[index];
        }
    }
    converter_free(converter);
    return outcome;
}

START_TEST(a_tone_keeps_its_length_level_and_purity) {
    static const int rates[][2] = {{48000, 44100}, {44100, 48000}, {8000, 192000}, {96000, 8000}};
    for (size_t index = 0; index < COUNT_OF(rates); index++) {
        int from = rates[index][0], to = rates[index][1];
        struct outcome outcome = convert_a_second(from, to, 0.3701 * MIN(from, to));
        ck_assert_int_eq(outcome.frames, to);
        ck_assert_double_eq_tol(outcome.peak, 1, 0.002);
        ck_assert_double_lt(outcome.impurity, 2e-4);
    }
}
END_TEST

START_TEST(what_the_new_rate_cannot_hold_is_80_db_down) {
    ck_assert_double_lt(convert_a_second(48000, 16000, 8600).peak, 1e-4);
}
END_TEST

START_TEST(a_mix_down_never_passes_full_scale) {
    static const float loudest[LAYOUT_MAX_CHANNELS] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int channels = 1; channels < 8; channels += 1 + (channels > 1)) {
        struct channel_map speakers = channel_map_in_wav_order(channels);
        struct converter *converter = converter_create(
            (struct format){48000, 8}, (struct format){48000, channels}, &speakers, 1);
        int made;
        const float *out = converter_run(converter, loudest, 1, &made);
        for (int channel = 0; channel < channels; channel++)
            ck_assert(out[channel] > 0.3f && out[channel] < 1.000001f);
        converter_free(converter);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_tone_keeps_its_length_level_and_purity);
    tcase_add_test(tests, what_the_new_rate_cannot_hold_is_80_db_down);
    tcase_add_test(tests, a_mix_down_never_passes_full_scale);
}
