#include "base/numbers.h"
#include "base/random.h"
#include "dsp/peak.h"
#include "mix/effects/table.h"
#include "unit.h"

enum { RATE = 48000, BLOCK = 256, FRAMES = 400 * BLOCK };

static float samples[FRAMES];

static struct effect *create(int rate) {
    return echo_effect.create(&(struct mixer_options){.rate = rate, .layout = LAYOUT_MONO},
                              &bus_defaults.echo);
}

static void set(struct effect *echo, float delay, float feedback, float wet) {
    struct echo_settings settings = bus_defaults.echo;
    settings.delay = delay, settings.feedback = feedback, settings.wet = wet;
    echo_effect.set(echo, &settings, (struct effect_glide){0});
}

static void run(struct effect *echo, int from, int to) {
    for (int start = from; start < to; start += BLOCK)
        echo_effect.process(echo, &(struct effect_slice){.channels = (float *[]){samples + start},
                                                         .frames = BLOCK});
}

static void make_click(void) {
    for (int i = 0; i < FRAMES; i++) samples[i] = i == 0;
}

static void make_tone(void) {
    for (int i = 0; i < FRAMES; i++) samples[i] = cos(2 * M_PI * 100 * i / RATE);
}

static float largest_step(void) {
    float step = 0;
    for (int i = 1; i < FRAMES; i++) step = fmaxf(step, fabsf(samples[i] - samples[i - 1]));
    return step;
}

START_TEST(repeats_land_on_their_frames_and_then_it_rests) {
    static const struct {
        int rate, frames;
    } cases[] = {{48000, 3000}, {8000, 8}, {44100, 45}, {192000, 1001}};
    int delay = cases[_i].frames;
    struct effect *echo = create(cases[_i].rate);
    set(echo, (float)delay / cases[_i].rate, 0.5f, 0.25f);
    make_click();
    run(echo, 0, FRAMES);
    float expected = 0.25f;
    for (int repeat = 1; repeat < 20; repeat++, expected /= 2) {
        ck_assert_float_eq(samples[repeat * delay], expected);
        ck_assert_float_eq(peak_of(samples + repeat * delay + 1, delay - 1), 0);
    }
    ck_assert(!echo_effect.is_ringing(echo));
    echo_effect.destroy(echo);
}
END_TEST

START_TEST(no_change_clicks) {
    struct random random = {_i};
    struct effect *echo = create(RATE);
    make_tone();
    run(echo, 0, BLOCK);
    for (int start = BLOCK; start < FRAMES; start += BLOCK) {
        float delay = random_between(&random, 0, 0.1f), feedback = random_between(&random, 0, 0.5f);
        float wet = MAX(0, random_between(&random, -0.5f, 1));
        if (random_below(&random, 4) == 0) set(echo, delay, feedback, wet);
        run(echo, start, start + BLOCK);
    }
    ck_assert_float_gt(peak_of(samples, FRAMES), 1.2f);
    ck_assert_float_lt(largest_step(), 0.04f);
    echo_effect.destroy(echo);
}
END_TEST

START_TEST(a_sound_under_way_is_joined_gently) {
    struct effect *echo = create(RATE);
    set(echo, 0.1f, 0, 1);
    echo_effect.join(echo);
    make_tone();
    run(echo, 0, FRAMES);
    ck_assert_float_eq_tol(peak_of(samples, FRAMES), 2, 1e-3f);
    ck_assert_float_lt(largest_step(), 0.04f);
    echo_effect.destroy(echo);
}
END_TEST

START_TEST(turning_it_off_forgets_the_repeats) {
    struct effect *echo = create(RATE);
    set(echo, 0.1f, 0.9f, 1);
    make_click();
    run(echo, 0, BLOCK);
    set(echo, 0.1f, 0.9f, 0);
    run(echo, BLOCK, 5 * BLOCK);
    set(echo, 0.1f, 0.9f, 1);
    samples[5 * BLOCK] = 0.001f;
    run(echo, 5 * BLOCK, FRAMES);
    ck_assert_float_eq(peak_of(samples + 1, FRAMES - 1), 0.001f);
    echo_effect.destroy(echo);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, repeats_land_on_their_frames_and_then_it_rests, 0, 4);
    tcase_add_loop_test(tests, no_change_clicks, 0, 4);
    tcase_add_test(tests, a_sound_under_way_is_joined_gently);
    tcase_add_test(tests, turning_it_off_forgets_the_repeats);
}
