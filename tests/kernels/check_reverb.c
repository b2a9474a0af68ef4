#include "dsp/reverb.h"
#include "trial.h"

enum { RATE = 16000, BLOCK = 256, BLOCKS = 6 }; /* a low rate has short lines, which soon wrap */

static struct reverb *draw_reverb(struct trial *trial, int rate, bool by_octaves) {
    struct reverb *reverb =
        reverb_create(rate, LAYOUT_STEREO, SIMD_SELECT(fdn_kernels, trial->simd));
    struct reverb_bands bands = {0};
    for (int band = 0; band < REVERB_BANDS; band++) {
        bands.decay[band] = random_between(&trial->random, 0.5f, 3);
        bands.gain[band] = random_between(&trial->random, 0.2f, 1);
    }
    if (by_octaves)
        reverb_set_bands(reverb, &bands);
    else
        reverb_set(reverb, &(struct reverb_settings){bands.decay[0], bands.gain[0], 1, 1, 0,
                                                     .detail = {0}});
    return reverb;
}

static void check_tail(struct trial *trial) {
    struct reverb *reverb = draw_reverb(trial, RATE, trial_int(trial, 0, 1));
    for (int block = 0; block < BLOCKS; block++) {
        float *out = trial_memory(trial, 2 * BLOCK * sizeof *out);
        reverb_process(reverb, trial_noise(trial, BLOCK), (float *[]){out, out + BLOCK}, BLOCK);
        trial_result(trial, out, 2 * BLOCK);
    }
    reverb_destroy(reverb);
}

static void time_reverb(struct trial *trial, bool by_octaves) {
    struct reverb *reverb = draw_reverb(trial, 48000, by_octaves);
    float *in = trial_noise(trial, BLOCK), *out = trial_noise(trial, 2 * BLOCK);
    while (trial_lap(trial, 32 * BLOCK))
        for (int i = 0; i < 32; i++)
            reverb_process(reverb, in, (float *[]){out, out + BLOCK}, BLOCK);
    reverb_destroy(reverb);
}

static void time_tilted(struct trial *trial) {
    time_reverb(trial, false);
}

static void time_octaves(struct trial *trial) {
    time_reverb(trial, true);
}

const struct kernel_check reverb_checks[] = {
    {"reverb", check_tail, 2e-5f, time_tilted},
    {"reverb, by octaves", NULL, 0, time_octaves},
    {0},
};
