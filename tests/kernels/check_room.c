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

static void check_octave_eq(struct trial *trial) {
    struct octave_eq_bank bank;
    octave_eq_bank_init(&bank, RATE);
    struct octave_eq_state state = {0};
    struct octave_eq_mix mixes[2];
    random_mixes(trial, &bank, mixes);
    for (int block = 0; block < 3; block++) {
        int frames = trial_int(trial, 16, BLOCK);
        float *signal = trial_noise(trial, frames);
        SIMD_SELECT(octave_eq_kernels, trial->simd)
            ->run(&state, &mixes[block > 1], &mixes[block > 0], signal, frames);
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

const struct kernel_check room_checks[] = {
    {"room colour", check_octave_eq, 2e-4f, time_octave_eq},
    {"room tap", check_tap, 1e-5f, time_tap},
    {0},
};
