#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "dsp/peak.h"
#include "dsp/reverb.h"
#include "unit.h"

enum { RATE = 48000, BLOCK = 256 };

struct trial {
    struct reverb *reverb;
    int rate, frames, channels;
    float *input, *output[LAYOUT_MAX_CHANNELS];
};

/* The input is a click. */
static struct trial trial_create(int rate, enum layout layout, float seconds) {
    struct trial trial = {reverb_create(rate, layout, SIMD_SELECT(fdn_kernels, simd_best())),
                          rate,
                          (int)(seconds * rate / BLOCK + 1) * BLOCK,
                          layout_channels(layout),
                          NULL,
                          {NULL}};
    trial.input = calloc((size_t)trial.frames * (1 + trial.channels), sizeof(float));
    ck_assert(trial.reverb && trial.input);
    for (int c = 0; c < trial.channels; c++) trial.output[c] = trial.input + (1 + c) * trial.frames;
    trial.input[0] = 1;
    return trial;
}

static void trial_destroy(struct trial *trial) {
    reverb_destroy(trial->reverb);
    free(trial->input);
}

static bool run_block(struct trial *trial, int start) {
    float *output[LAYOUT_MAX_CHANNELS];
    for (int c = 0; c < trial->channels; c++) output[c] = trial->output[c] + start;
    return reverb_process(trial->reverb, trial->input + start, output, BLOCK);
}

static void run(struct trial *trial, const struct reverb_settings *settings) {
    if (settings) reverb_set(trial->reverb, settings);
    for (int start = 0; start < trial->frames; start += BLOCK) run_block(trial, start);
}

static double product(const float *a, const float *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += (double)a[i] * b[i];
    return sum;
}

static double energy(const float *samples, int count) {
    return product(samples, samples, count);
}

/* Three band-pass biquads in a row, in place. */
static void keep_octave(const struct trial *trial, float *samples, double hertz) {
    double turn = 2 * M_PI * hertz / trial->rate, alpha = sin(turn) / 2;
    for (int pass = 0; pass < 3; pass++) {
        double first = 0, second = 0;
        for (int i = 0; i < trial->frames; i++) {
            double x = samples[i] * alpha, y = (x + first) / (1 + alpha);
            first = second + 2 * cos(turn) * y;
            second = -x - (1 - alpha) * y;
            samples[i] = (float)y;
        }
    }
}

/* From a line fitted to Schroeder's curve between -5 and -35 dB. */
static double t30(const struct trial *trial, const float *samples) {
    double total = energy(samples, trial->frames), left = total;
    double count = 0, t = 0, tt = 0, level = 0, tlevel = 0;
    for (int i = 0; left > total * pow(10, -3.5); i += 16) {
        double db = 10 * log10(left / total), seconds = (double)i / trial->rate;
        if (db < -5)
            count++, t += seconds, tt += seconds * seconds, level += db, tlevel += seconds * db;
        left -= energy(samples + i, 16);
    }
    return -60 * (count * tt - t * t) / (count * tlevel - t * level);
}

START_TEST(the_decay_at_1_khz_is_what_was_asked) {
    static const struct {
        int rate;
        float decay;
    } cases[] = {{RATE, 0.3f}, {RATE, 0.5f}, {RATE, 1},  {RATE, 3},
                 {RATE, 10},   {8000, 10},   {44100, 1}, {192000, 0.3f}};
    float decay = cases[_i].decay;
    struct trial trial = trial_create(cases[_i].rate, LAYOUT_STEREO, 0.9f * decay + 0.1f);
    run(&trial, &(struct reverb_settings){.decay = decay, .width = 1, .wet = 1});
    for (int c = 0; c < 2; c++) {
        keep_octave(&trial, trial.output[c], 1000);
        ck_assert_double_eq_tol(t30(&trial, trial.output[c]) / decay, 1, 0.1);
    }
    trial_destroy(&trial);
}
END_TEST

START_TEST(damping_shortens_only_the_treble) {
    struct trial trial = trial_create(RATE, LAYOUT_STEREO, 1.5f);
    run(&trial, &(struct reverb_settings){.decay = 1.5f, .damping = 1, .width = 1, .wet = 1});
    keep_octave(&trial, trial.output[0], 250);
    keep_octave(&trial, trial.output[1], 8000);
    ck_assert_double_eq_tol(t30(&trial, trial.output[0]), 1.5, 0.15);
    ck_assert_double_lt(t30(&trial, trial.output[1]), 0.75);
    trial_destroy(&trial);
}
END_TEST

START_TEST(it_carries_the_energy_of_its_input_on_every_layout) {
    enum layout layout = _i % (LAYOUT_7_1 + 1);
    struct random random = {_i};
    struct reverb_settings settings = {
        random_between(&random, 0.2f, 2), random_between(&random, 0, 1),
        random_between(&random, 0, 1),    1,
        random_between(&random, 0, 0.1f), .detail = {0}};
    struct trial trial = trial_create(RATE, layout, settings.decay / 2 + 0.2f);
    run(&trial, &settings);
    double total = 0;
    for (int c = 0; c < trial.channels; c++) total += energy(trial.output[c], trial.frames);
    ck_assert_double_eq_tol(10 * log10(total), 0, 1);
    if (layout >= LAYOUT_5_1) ck_assert_float_eq(peak_of(trial.output[3], trial.frames), 0);
    ck_assert_float_eq(peak_of(trial.output[0], (int)(settings.pre_delay * RATE)), 0);
    trial_destroy(&trial);
}
END_TEST

START_TEST(width_sets_how_alike_the_speakers_are) {
    struct trial trial = trial_create(RATE, LAYOUT_STEREO, 0.5f);
    run(&trial, &(struct reverb_settings){.decay = 1, .width = _i, .wet = 1});
    double likeness = product(trial.output[0], trial.output[1], trial.frames) /
                      energy(trial.output[0], trial.frames);
    ck_assert_double_eq_tol(likeness, 1 - _i, 0.1);
    trial_destroy(&trial);
}
END_TEST

/* With its decay undone, a tail that is dense and does not ring is Gaussian noise: a third of its
 * samples lie beyond one deviation, and it resembles itself at no lag. */
START_TEST(the_tail_is_like_noise) {
    enum { FROM = RATE / 10, COUNT = RATE / 4, LONGEST_LAG = RATE / 10 };
    struct trial trial = trial_create(RATE, LAYOUT_MONO, 0.5f);
    run(&trial, &(struct reverb_settings){.decay = 3, .width = 1, .wet = 1});
    float *tail = trial.output[0] + FROM;
    for (int i = 0; i < COUNT + LONGEST_LAG; i++) tail[i] *= gain_from_db(20.0f * i / RATE);
    double power = energy(tail, COUNT), beyond = 0, likeness = 0;
    for (int i = 0; i < COUNT; i++) beyond += tail[i] * tail[i] > power / COUNT;
    ck_assert_double_eq_tol(beyond / COUNT, 0.317, 0.03);
    for (int lag = 1; lag < LONGEST_LAG; lag++)
        likeness = fmax(likeness, fabs(product(tail, tail + lag, COUNT)) / power);
    ck_assert_double_lt(likeness, 0.15); /* each line is a sixteenth of what is heard */
    trial_destroy(&trial);
}
END_TEST

START_TEST(no_change_clicks) {
    struct random random = {_i};
    struct trial trial = trial_create(RATE, LAYOUT_STEREO, 2);
    for (int i = 0; i < trial.frames; i++) trial.input[i] = cos(2 * M_PI * 100 * i / RATE);
    for (int start = 0; start < trial.frames; start += BLOCK) {
        run_block(&trial, start);
        struct reverb_settings settings = {
            reverb_decay_from_room_size(random_between(&random, 0, 1)),
            random_between(&random, 0, 1),
            random_between(&random, 0, 1),
            MAX(0, random_between(&random, -0.3f, 1)),
            random_between(&random, 0, 0.25f),
            .detail = {0}};
        if (random_below(&random, 12) == 0) reverb_set(trial.reverb, &settings);
    }
    float step = 0;
    for (int i = 1; i < trial.frames; i++)
        step = fmaxf(step, fabsf(trial.output[0][i] - trial.output[0][i - 1]));
    ck_assert_float_gt(peak_of(trial.output[0], trial.frames), 0.1f);
    ck_assert_float_lt(step, 0.04f);
    trial_destroy(&trial);
}
END_TEST

START_TEST(it_rests_after_its_tail_whatever_it_was_fed) {
    struct trial trial = trial_create(RATE, LAYOUT_STEREO, 1.5f);
    trial.input[1] = NAN, trial.input[2] = INFINITY, trial.input[3] = 3e38f;
    run(&trial, &(struct reverb_settings){.decay = 0.3f, .width = 1, .wet = 1});
    ck_assert_float_lt(peak_of(trial.output[0], trial.frames), 1);
    ck_assert_float_gt(peak_of(trial.output[0] + RATE / 2, BLOCK), 0);
    ck_assert(!reverb_is_ringing(trial.reverb));
    ck_assert(!run_block(&trial, BLOCK));
    ck_assert(run_block(&trial, 0));
    trial_destroy(&trial);
}
END_TEST

START_TEST(each_band_has_its_own_decay_and_level) {
    const struct reverb_bands bands = {
        {1.5f, 1.3f, 1.1f, 0.9f, 0.7f, 0.5f}, {2, 1.8f, 1.5f, 1.2f, 0.9f, 0.6f}, 0};
    struct trial trial = trial_create(RATE, LAYOUT_QUAD, 1.4f);
    reverb_set_bands(trial.reverb, &bands);
    run(&trial, NULL);
    double decay = 0, total = 0;
    for (int c = 0; c < trial.channels; c++) {
        keep_octave(&trial, trial.output[c], 125 << _i);
        decay += t30(&trial, trial.output[c]) / trial.channels;
        total += energy(trial.output[c], trial.frames);
    }
    keep_octave(&trial, trial.input, 125 << _i);
    ck_assert_double_eq_tol(decay / bands.decay[_i], 1, 0.15);
    ck_assert_double_eq_tol(db_from_gain(sqrt(total / energy(trial.input, trial.frames))),
                            db_from_gain(bands.gain[_i]), 1.5);
    trial_destroy(&trial);
}
END_TEST

START_TEST(no_mix_of_decays_makes_it_grow) {
    struct random random = {_i};
    struct reverb_bands bands = {0};
    for (int band = 0; band < REVERB_BANDS; band++) {
        bands.decay[band] = random_below(&random, 2) ? REVERB_MAX_DECAY : REVERB_MIN_DECAY;
        bands.gain[band] = 1;
    }
    struct trial trial = trial_create(16000, LAYOUT_MONO, 4);
    reverb_set_bands(trial.reverb, &bands);
    run(&trial, NULL);
    int quarter = trial.frames / 4;
    ck_assert_double_le(energy(trial.output[0] + 3 * quarter, quarter),
                        energy(trial.output[0] + quarter, quarter));
    trial_destroy(&trial);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_decay_at_1_khz_is_what_was_asked, 0, 8);
    tcase_add_test(tests, damping_shortens_only_the_treble);
    tcase_add_loop_test(tests, it_carries_the_energy_of_its_input_on_every_layout, 0, 10);
    tcase_add_loop_test(tests, width_sets_how_alike_the_speakers_are, 0, 2);
    tcase_add_test(tests, the_tail_is_like_noise);
    tcase_add_loop_test(tests, no_change_clicks, 0, 6);
    tcase_add_test(tests, it_rests_after_its_tail_whatever_it_was_fed);
    tcase_add_loop_test(tests, each_band_has_its_own_decay_and_level, 0, REVERB_BANDS);
    tcase_add_loop_test(tests, no_mix_of_decays_makes_it_grow, 0, 12);
}
