#include "dsp/octave_eq.h"

#include "base/numbers.h"

enum { FIT_ROUNDS = 24, TOP_SHELF = OCTAVE_EQ_SHELVES - 1 };

#define ROOT_2 1.41421356f
#define HIGHEST_SHARE_OF_RATE 0.45f
#define DEEPEST_ENERGY 1e-7f /* relative to the loudest octave */
#define STEEPEST_GAIN 100.0f /* of one shelf */
#define CLOSE_ENOUGH 0.03f

static float warp(float hertz, int rate) {
    return tanf(PI_F * MIN(hertz / rate, HIGHEST_SHARE_OF_RATE));
}

void octave_eq_bank_init(struct octave_eq_bank *bank, int rate) {
    *bank = (struct octave_eq_bank){0};
    while (bank->octaves < OCTAVES && octave_hertz(bank->octaves) < HIGHEST_SHARE_OF_RATE * rate)
        bank->octaves++;
    for (int shelf = 0; shelf < OCTAVE_EQ_SHELVES; shelf++) {
        /* Midway between two octaves, as the filter sees them. */
        float corner = sqrtf(warp(octave_hertz(shelf), rate) * warp(octave_hertz(shelf + 1), rate));
        bank->corners[shelf] = corner;
        for (int octave = 0; octave < OCTAVES; octave++)
            bank->ratios[shelf][octave] = powf(warp(octave_hertz(octave), rate) / corner, 4);
    }
}

/* The last stage repeats the top shelf. */
static int shelf_of(int stage) {
    return MIN(stage, TOP_SHELF);
}

/* The energy that passes in each octave, given each shelf's gain in the treble. */
static void respond(const struct octave_eq_bank *bank, const float treble[OCTAVE_EQ_SHELVES],
                    float response[restrict OCTAVES]) {
    for (int octave = 0; octave < OCTAVES; octave++) response[octave] = 1;
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage++) {
        int shelf = shelf_of(stage);
        float gain = treble[shelf];
        for (int octave = 0; octave < OCTAVES; octave++) {
            float ratio = bank->ratios[shelf][octave];
            response[octave] *= gain * (1 + gain * ratio) / (gain + ratio);
        }
    }
}

/* Each shelf answers for the step between its two octaves. Returns the largest correction. */
static float correct(const struct octave_eq_bank *bank, const float *wanted, const float *response,
                     float *treble) {
    float largest = 0;
    for (int shelf = 0; shelf < bank->octaves - 1; shelf++) {
        float error = wanted[shelf + 1] / wanted[shelf] * (response[shelf] / response[shelf + 1]);
        float change = shelf == TOP_SHELF ? sqrtf(sqrtf(error)) : sqrtf(error);
        treble[shelf] = clampf(treble[shelf] * change, 1 / STEEPEST_GAIN, STEEPEST_GAIN);
        largest = MAX(largest, fabsf(error - 1));
    }
    return largest;
}

float octave_eq_fit(const struct octave_eq_bank *bank, const float energy[OCTAVES],
                    struct octave_eq *eq) {
    *eq = (struct octave_eq){0};
    int loudest = 0;
    for (int octave = 1; octave < bank->octaves; octave++)
        if (energy[octave] > energy[loudest]) loudest = octave;
    if (!(energy[loudest] > 1e-20f)) return 0;

    float wanted[OCTAVES], response[OCTAVES], treble[OCTAVE_EQ_SHELVES];
    for (int octave = 0; octave < OCTAVES; octave++) {
        wanted[octave] = MAX(energy[octave] / energy[loudest], DEEPEST_ENERGY);
        response[octave] = 1;
    }
    for (int shelf = 0; shelf < OCTAVE_EQ_SHELVES; shelf++) treble[shelf] = 1;
    for (int round = 0; round < FIT_ROUNDS; round++) {
        float correction = correct(bank, wanted, response, treble);
        if (round == 0 && correction == 0) return sqrtf(energy[loudest]);
        respond(bank, treble, response);
        if (correction < CLOSE_ENOUGH) break;
    }
    float most = response[0];
    for (int octave = 1; octave < bank->octaves; octave++) most = MAX(most, response[octave]);
    for (int shelf = 0; shelf < OCTAVE_EQ_SHELVES; shelf++)
        eq->values[shelf] = log2f(treble[shelf]) / 4;
    eq->values[OCTAVE_EQ_SHELVES] = -log2f(most) / 2;
    return sqrtf(energy[loudest]);
}

bool octave_eq_is_flat(const struct octave_eq *eq) {
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage++)
        if (eq->values[stage] != 0) return false;
    return true;
}

/* A shelf is its low-pass + root * its band-pass + root^2 * its high-pass, with its poles as far to
 * one side of its corner as its zeros are to the other. */
struct octave_eq_mix octave_eq_mix(const struct octave_eq_bank *bank, const struct octave_eq *eq) {
    struct octave_eq_mix mix = {0};
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage++) {
        int shelf = shelf_of(stage);
        float shift = exp2f(eq->values[shelf]), root = shift * shift, treble = root * root;
        float pole = bank->corners[shelf] * shift;
        float a1 = 1 / (1 + pole * (pole + ROOT_2)), a2 = pole * a1, a3 = pole * a2;
        float band = ROOT_2 * (root - treble), low = 1 - treble;
        mix.a1[stage] = a1, mix.a2[stage] = a2, mix.a3[stage] = a3;
        mix.weights[0][stage] = treble + band * a2 + low * a3;
        mix.weights[1][stage] = band * a1 + low * a2;
        mix.weights[2][stage] = low * (1 - a3) - band * a2;
    }
    float gain = exp2f(eq->values[OCTAVE_EQ_SHELVES]);
    for (int i = 0; i < 3; i++) mix.weights[i][OCTAVE_EQ_SHELVES] *= gain;
    return mix;
}
