#include <string.h>
#include <time.h>

#include "dsp/convolver.h"
#include "dsp/dynamics.h"
#include "dsp/eq_band.h"
#include "dsp/soft_clip.h"
#include "dsp/swept_delay.h"
#include "trial.h"

enum { BLOCK = 256, RATE = 48000, REPEATS = 16 };

static float between(struct trial *trial, float low, float high) {
    return random_between(&trial->random, low, high);
}

static struct gain_span any_span(struct trial *trial, float low, float high) {
    float from = between(trial, low, high);
    return (struct gain_span){from, between(trial, low, high)};
}

static void check_eq(struct trial *trial) {
    const struct eq_kernels *kernels = SIMD_SELECT(eq_kernels, trial->simd);
    enum eq_shape shape = trial_int(trial, EQ_PEAK, EQ_NOTCH);
    float frequency = 20 * powf(1000, between(trial, 0, 1)), gain_db = between(trial, -12, 12);
    struct eq_tuning tuning = eq_tune(shape, frequency, gain_db, between(trial, 0.3f, 8), RATE);
    struct eq_matrix matrix;
    eq_matrix_init(&matrix, &tuning, kernels->lanes);
    float *signal = trial_noise(trial, BLOCK), *wanted = trial_memory(trial, BLOCK * sizeof(float));
    memcpy(wanted, signal, BLOCK * sizeof(float));
    struct eq_state state = {0.1f, -0.2f}, slow = state;
    kernels->run(&matrix, &state, signal, BLOCK / 2);
    kernels->run(&matrix, &state, signal + BLOCK / 2, BLOCK / 2);
    eq_glide(&tuning, &tuning, &slow, &wanted, 1, BLOCK);
    for (int i = 0; i < BLOCK; i++)
        trial_expect(trial, fabsf(signal[i] - wanted[i]) < 2e-5f, "the filter, frame by frame");
    trial_result(trial, signal, BLOCK);
}

static void time_eq(struct trial *trial) {
    const struct eq_kernels *kernels = SIMD_SELECT(eq_kernels, trial->simd);
    struct eq_tuning tuning = eq_tune(EQ_NOTCH, 1000, 0, 1, RATE);
    struct eq_matrix matrix;
    eq_matrix_init(&matrix, &tuning, kernels->lanes);
    struct eq_state state = {0};
    float *signal = trial_noise(trial, BLOCK);
    while (trial_lap(trial, REPEATS * BLOCK))
        for (int i = 0; i < REPEATS; i++) kernels->run(&matrix, &state, signal, BLOCK);
}

static void check_dynamics(struct trial *trial) {
    enum { STEPS = 4, FRAMES = STEPS * DYNAMICS_STEP };
    const struct dynamics_kernels *kernels = SIMD_SELECT(dynamics_kernels, trial->simd);
    float *signals[2], peaks[STEPS];
    for (int i = 0; i < 2; i++) signals[i] = trial_noise(trial, FRAMES);
    kernels->measure(signals, 2, FRAMES, peaks);
    trial_result(trial, peaks, STEPS);
    kernels->apply(signals[0], FRAMES, trial_noise(trial, STEPS + 1));
    trial_result(trial, signals[0], FRAMES);
    signals[1][trial_int(trial, 0, FRAMES - 1)] = NAN;
    signals[1][trial_int(trial, 0, FRAMES - 1)] = INFINITY;
    trial_expect(trial, kernels->bound(signals[1], FRAMES) == DYNAMICS_BOUND, "the bound");
    trial_result(trial, signals[1], FRAMES);
}

static void check_soft_clip(struct trial *trial) {
    struct soft_clip_filters filters;
    struct soft_clip_state state = {0};
    soft_clip_filters_init(&filters, trial_int(trial, 8000, 50000));
    for (int run = 0; run < 3; run++) {
        float *signal = trial_noise(trial, 32);
        struct gain_span hardness = any_span(trial, 0, 24), wet = any_span(trial, 0, 1);
        SIMD_SELECT(soft_clip_kernels, trial->simd)
            ->run(&filters, &state, hardness, wet, signal, 32);
        trial_result(trial, signal, 32);
    }
}

static void check_swept_delay(struct trial *trial) {
    enum { LENGTH = 128, STEPS = BLOCK / SWEPT_DELAY_STEP };
    struct swept_delay delay = {trial_memory(trial, (LENGTH + SWEPT_DELAY_GUARD) * sizeof(float)),
                                LENGTH, 0};
    float delays[STEPS + 1] = {between(trial, 3, 60)}, *signal = trial_noise(trial, BLOCK);
    for (int i = 1; i <= STEPS; i++)
        delays[i] = clampf(delays[i - 1] + between(trial, -4, 4), 2.01f, 90);
    struct gain_span feedback = any_span(trial, -0.9f, 0.9f), wet = any_span(trial, 0, 1);
    float peak = SIMD_SELECT(swept_delay_kernels, trial->simd)
                     ->run(&delay, delays, feedback, wet, signal, BLOCK);
    trial_result(trial, signal, BLOCK);
    trial_result(trial, &peak, 1);
}

/* A few clicks in, so that the direct convolution is cheap enough to check every frame. */
static void check_convolver(struct trial *trial) {
    enum { CLICKS = 4, SPREAD = 600 };
    struct convolver_shape shape = {.channels = 1, .block = 32 << trial_int(trial, 0, 1)};
    shape.frames = trial_int(trial, 1, 1 << trial_int(trial, 0, 11)) + trial_int(trial, 0, 1) * 500;
    int frames = (shape.frames + SPREAD) / shape.block * shape.block + shape.block;
    float *impulse = trial_noise(trial, shape.frames);
    float *signal = trial_memory(trial, frames * sizeof(float));
    float *wanted = trial_memory(trial, frames * sizeof(float));
    for (int click = 0; click < CLICKS; click++) {
        int at = trial_int(trial, 0, SPREAD);
        signal[at] += 0.5f;
        for (int i = 0; i < shape.frames; i++) wanted[at + i] += 0.5f * impulse[i];
    }
    struct convolver_response *response = convolver_response_create(shape, trial->simd);
    convolver_response_fill(response, impulse);
    struct convolver *convolver = convolver_create(response, 1);
    for (float *block = signal; block < signal + frames; block += shape.block)
        convolver_run(convolver, &block, (const int[]){0}, 1);
    convolver_destroy(convolver);
    convolver_response_destroy(response);
    for (int i = 0; i < frames; i++)
        trial_expect(trial, fabsf(signal[i] - wanted[i]) < 3e-6f, "the direct convolution");
    trial_result(trial, signal, frames);
}

static double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* A stereo response of 2 s. The work repeats every PERIOD blocks, and each block counts at its best
 * of the rounds, which leaves out interruptions. */
static void time_blocks(struct trial *trial, bool costliest) {
    enum { PERIOD = 128, ROUNDS = 12 };
    struct convolver_shape shape = {2 * RATE, 2, BLOCK};
    struct convolver_response *response = convolver_response_create(shape, trial->simd);
    convolver_response_fill(response, trial_noise(trial, 2 * (size_t)shape.frames));
    struct convolver *convolver = convolver_create(response, 2);
    float *sound = trial_noise(trial, BLOCK), left[BLOCK], right[BLOCK];
    double best[PERIOD];
    for (int i = 0; i < PERIOD * ROUNDS; i++) {
        memcpy(left, sound, sizeof left), memcpy(right, sound, sizeof right);
        double started = now_ns();
        convolver_run(convolver, (float *[]){left, right}, (const int[]){0, 1}, 2);
        double each = (now_ns() - started) / BLOCK;
        best[i % PERIOD] = i < PERIOD ? each : MIN(best[i % PERIOD], each);
    }
    for (int i = 0; i < PERIOD; i++)
        trial->best_ns =
            costliest ? MAX(trial->best_ns, best[i]) : trial->best_ns + best[i] / PERIOD;
    convolver_destroy(convolver);
    convolver_response_destroy(response);
}

static void time_mean_block(struct trial *trial) {
    time_blocks(trial, false);
}

static void time_costliest_block(struct trial *trial) {
    time_blocks(trial, true);
}

const struct kernel_check effects_checks[] = {
    {"effects eq", check_eq, 3e-5f, time_eq},
    {"effects dynamics", check_dynamics, 1e-6f, NULL},
    {"effects soft clip", check_soft_clip, 2e-5f, NULL},
    {"effects swept delay", check_swept_delay, 1e-4f, NULL},
    {"effects convolver", check_convolver, 5e-6f, time_mean_block},
    {"effects convolver, costliest block", NULL, 0, time_costliest_block},
    {0},
};
