#include <math.h>

#include "base/numbers.h"
#include "dsp/octave_eq.h"
#include "dsp/tap.h"
#include "trial.h"

enum { RATE = 48000, BLOCK = 256, HISTORY = 256, REPEATS = 64 };

/* An EQ, and the same a step further on in a glide. */
static void random_mixes(struct trial *trial, const struct octave_eq_bank *bank,
                         struct octave_eq_mix mixes[2]) {
    float energy[OCTAVES], db = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        energy[octave] = gain_from_db(2 * db);
        db += random_between(&trial->random, -8, 3);
    }
    struct octave_eq eq;
    octave_eq_fit(bank, energy, &eq);
    mixes[0] = octave_eq_mix(bank, &eq);
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage++) eq.values[stage] *= 0.9f;
    mixes[1] = octave_eq_mix(bank, &eq);
}

/* The chain as its header states it, a frame and a stage at a time. */
static double equalise_plainly(double states[OCTAVE_EQ_STAGES][2], const struct octave_eq_mix *from,
                               const struct octave_eq_mix *to, float share, double sample) {
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage++) {
        double *state = states[stage], terms[] = {sample, state[0], state[1]};
        double ahead = sample - state[1];
        state[0] = 2 * (to->a1[stage] * terms[1] + to->a2[stage] * ahead) - terms[1];
        state[1] += 2 * (to->a2[stage] * terms[1] + to->a3[stage] * ahead);
        sample = 0;
        for (int i = 0; i < 3; i++)
            sample += terms[i] * lerpf(from->weights[i][stage], to->weights[i][stage], share);
    }
    return sample;
}

static void check_octave_eq(struct trial *trial) {
    struct octave_eq_bank bank;
    octave_eq_bank_init(&bank, RATE);
    struct octave_eq_state state = {0};
    double plain_states[OCTAVE_EQ_STAGES][2] = {0}, expected[BLOCK];
    struct octave_eq_mix mixes[2];
    random_mixes(trial, &bank, mixes);
    for (int block = 0; block < 3; block++) {
        const struct octave_eq_mix *from = &mixes[block > 1], *to = &mixes[block > 0];
        int frames = 2 * trial_int(trial, 1, BLOCK / 2);
        float *signal = trial_noise(trial, frames);
        for (int i = 0; i < frames; i++)
            expected[i] = equalise_plainly(plain_states, from, to, (float)i / frames, signal[i]);
        SIMD_SELECT(octave_eq_kernels, trial->simd)->run(&state, from, to, signal, frames);
        for (int i = 0; i < frames; i++)
            trial_expect(trial, fabs(signal[i] - expected[i]) < 2e-4, "the plain chain's output");
        trial_result(trial, signal, frames);
    }
}

static void check_tap(struct trial *trial) {
    int frames = TAP_GROUP * trial_int(trial, 1, BLOCK / TAP_GROUP);
    float *line = trial_memory(trial, (HISTORY + frames) * sizeof *line);
    float *out = trial_memory(trial, frames * sizeof *out);
    for (int i = 0; i < HISTORY + frames; i++) line[i] = sinf(0.1f * (i - HISTORY));
    float from = random_between(&trial->random, 0, 40) * trial_int(trial, 0, 1);
    float slope = (random_between(&trial->random, 0, 40) - from) / frames;
    SIMD_SELECT(tap_kernels, trial->simd)->read(line + HISTORY, from, slope, out, frames);
    for (int i = 0; i < frames; i++)
        trial_expect(trial, fabsf(out[i] - sinf(0.1f * (i - from - slope * i))) < 1e-4f,
                     "the delayed tone");
    trial_result(trial, out, frames);
}

static void random_taps(struct trial *trial, struct tap_signal taps[TAP_BATCH], int frames) {
    for (struct tap_signal *tap = taps; tap < taps + TAP_BATCH; tap++) {
        tap->samples = trial_noise(trial, frames);
        for (int row = 0; row < TAP_ROWS; row++) {
            tap->gains[row] = random_between(&trial->random, -1, 1);
            tap->slopes[row] = random_between(&trial->random, -1, 1) / frames;
        }
    }
}

static void check_tap_mix(struct trial *trial) {
    int frames = TAP_GROUP * trial_int(trial, 1, BLOCK / TAP_GROUP);
    int count = trial_int(trial, 1, TAP_BATCH);
    struct tap_signal taps[TAP_BATCH];
    random_taps(trial, taps, frames);
    float *rows = trial_noise(trial, TAP_ROWS * BLOCK), expected[TAP_ROWS * BLOCK];
    for (int i = 0; i < TAP_ROWS * BLOCK; i++) {
        int row = i / BLOCK, frame = i % BLOCK;
        expected[i] = rows[i];
        for (const struct tap_signal *tap = taps; frame < frames && tap < taps + count; tap++)
            expected[i] += tap->samples[frame] * (tap->gains[row] + tap->slopes[row] * frame);
    }
    SIMD_SELECT(tap_kernels, trial->simd)->mix(taps, count, rows, BLOCK, frames);
    for (int i = 0; i < TAP_ROWS * BLOCK; i++)
        trial_expect(trial, fabsf(rows[i] - expected[i]) < 1e-4f, "the sum of the taps");
    trial_result(trial, rows, TAP_ROWS * BLOCK);
}

static void time_octave_eq(struct trial *trial) {
    struct octave_eq_bank bank;
    octave_eq_bank_init(&bank, RATE);
    struct octave_eq_state state = {0};
    struct octave_eq_mix mix = octave_eq_mix(&bank, &(struct octave_eq){0});
    float *signal = trial_noise(trial, BLOCK);
    while (trial_lap(trial, REPEATS * BLOCK))
        for (int i = 0; i < REPEATS; i++)
            SIMD_SELECT(octave_eq_kernels, trial->simd)->run(&state, &mix, &mix, signal, BLOCK);
}

static void time_tap(struct trial *trial) {
    float *line = trial_noise(trial, HISTORY + BLOCK), *out = trial_noise(trial, BLOCK);
    while (trial_lap(trial, REPEATS * BLOCK))
        for (int i = 0; i < REPEATS; i++)
            SIMD_SELECT(tap_kernels, trial->simd)->read(line + HISTORY, 9.3f, 0.01f, out, BLOCK);
}

static void time_tap_mix(struct trial *trial) {
    struct tap_signal taps[TAP_BATCH];
    random_taps(trial, taps, BLOCK);
    float *rows = trial_noise(trial, TAP_ROWS * BLOCK);
    while (trial_lap(trial, REPEATS * TAP_BATCH * BLOCK))
        for (int i = 0; i < REPEATS; i++)
            SIMD_SELECT(tap_kernels, trial->simd)->mix(taps, TAP_BATCH, rows, BLOCK, BLOCK);
}

const struct kernel_check room_checks[] = {
    {"room colour", check_octave_eq, 2e-4f, time_octave_eq},
    {"room tap", check_tap, 1e-5f, time_tap},
    {"room taps into rows", check_tap_mix, 1e-4f, time_tap_mix},
    {0},
};
