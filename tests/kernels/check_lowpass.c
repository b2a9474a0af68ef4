#include <math.h>

#include "dsp/lowpass.h"
#include "trial.h"

enum { MAX_SIGNALS = 35, BLOCK = 256, RATE = 48000, REPEATS = 8 };

struct batch {
    struct lowpass *filters[MAX_SIGNALS];
    float *signals[MAX_SIGNALS];
};

static float any_warp(struct trial *trial) {
    return lowpass_warp(20 * powf(1000, random_between(&trial->random, 0, 1)), RATE);
}

static struct batch make_batch(struct trial *trial, int count, int frames) {
    struct batch batch = {0};
    for (int i = 0; i < count; i++) {
        batch.filters[i] = trial_memory(trial, sizeof(struct lowpass));
        *batch.filters[i] = lowpass_settled(any_warp(trial), 0);
        batch.signals[i] = trial_noise(trial, frames);
    }
    return batch;
}

/* The textbook Butterworth biquad, in double precision. */
static void biquad(double warp, const float *in, int frames, float *out) {
    double scale = 1 / (1 + M_SQRT2 * warp + warp * warp), b0 = warp * warp * scale;
    double a1 = 2 * (warp * warp - 1) * scale, a2 = (1 - M_SQRT2 * warp + warp * warp) * scale;
    double z1 = 0, z2 = 0;
    for (int i = 0; i < frames; i++) {
        double y = b0 * in[i] + z1;
        z1 = 2 * b0 * in[i] - a1 * y + z2;
        z2 = b0 * in[i] - a2 * y;
        out[i] = (float)y;
    }
}

static void check_steady(struct trial *trial) {
    const struct lowpass_kernels *kernels = SIMD_SELECT(lowpass_kernels, trial->simd);
    int count = trial_int(trial, 1, MAX_SIGNALS), frames = trial_int(trial, 2, 80);
    int split = trial_int(trial, 1, frames - 1);
    struct batch batch = make_batch(trial, count, frames), rest = batch;
    float *wanted = trial_memory(trial, sizeof(float) * count * frames);
    for (int i = 0; i < count; i++) {
        biquad(batch.filters[i]->warp, batch.signals[i], frames, wanted + i * frames);
        rest.signals[i] += split;
    }
    kernels->run(batch.filters, batch.signals, count, split);
    kernels->run(rest.filters, rest.signals, count, frames - split);
    for (int i = 0; i < count; i++) {
        for (int frame = 0; frame < frames; frame++)
            trial_expect(trial, fabsf(batch.signals[i][frame] - wanted[i * frames + frame]) < 1e-5f,
                         "Butterworth's response");
        trial_result(trial, batch.signals[i], frames);
    }
}

static void check_gliding(struct trial *trial) {
    int count = trial_int(trial, 1, MAX_SIGNALS), frames = trial_int(trial, 1, 80);
    struct batch batch = make_batch(trial, count, frames);
    for (int i = 0; i < count; i += 2) batch.filters[i]->target = any_warp(trial);
    const struct lowpass_kernels *kernels = SIMD_SELECT(lowpass_kernels, trial->simd);
    (trial_int(trial, 0, 1) ? kernels->run : kernels->run_highpass)(batch.filters, batch.signals,
                                                                    count, frames);
    for (int i = 0; i < count; i++) {
        trial_expect(trial, batch.filters[i]->warp == batch.filters[i]->target, "the glide's end");
        trial_result(trial, batch.signals[i], frames);
        trial_result(trial, &batch.filters[i]->low, 1);
    }
}

static void time_steady(struct trial *trial) {
    const struct lowpass_kernels *kernels = SIMD_SELECT(lowpass_kernels, trial->simd);
    struct batch batch = make_batch(trial, LOWPASS_BATCH, BLOCK);
    while (trial_lap(trial, REPEATS * LOWPASS_BATCH * BLOCK))
        for (int i = 0; i < REPEATS; i++)
            kernels->run(batch.filters, batch.signals, LOWPASS_BATCH, BLOCK);
}

const struct kernel_check lowpass_checks[] = {
    {"lowpass steady", check_steady, 1e-5f, time_steady},
    {"lowpass gliding", check_gliding, 2e-5f, NULL},
    {0},
};
