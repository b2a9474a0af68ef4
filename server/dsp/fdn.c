#include "dsp/fdn.h"

#include <string.h>

#include "base/numbers.h"
#include "base/random.h"

enum { GLIDE_CHUNKS = 128, MIDDLE_OCTAVE = 3, SEED = 7 };
enum { TOP = SHELVES_OCTAVES - 1, TREBLE = SHELVES_OCTAVES };

#define SHORTEST_LINE_SECONDS 0.017f
#define LONGEST_LINE_SECONDS 0.083f
#define TAP_SPAN_SECONDS 0.011f
#define SLOWEST_TURN_HZ 0.11f
#define FASTEST_TURN_HZ 0.47f
/* An octave's slowest part outlasts the rest, and so sets its decay. */
#define SLOW_EDGE_LEAN 0.35f
#define LOSS_MARGIN 0.7f /* no frequency loses less than this share of the slowest octave's */

static int prime_from(int number) {
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0) number++, divisor = 1;
    return number;
}

/* One random point in each of `count` equal parts of 0 to 1: irregular, but with no clumps. */
static float scatter(struct random *random, int index, int count) {
    return (index + random_between(random, 0.1f, 0.9f)) / count;
}

bool fdn_init(struct fdn *fdn, int rate, const struct fdn_kernels *kernels) {
    struct random random = {SEED};
    fdn->kernels = kernels;
    fdn->rate = rate;
    fdn->first_corner = SHELVES_CORNERS - 1;
    shelves_init(&fdn->shelves, rate);
    for (int i = 0; i < FDN_LINES; i++) {
        /* Odd multiples shuffle the order, so that no line's neighbours resemble it. */
        float rank = scatter(&random, i * 7 % FDN_LINES, FDN_LINES);
        float seconds =
            SHORTEST_LINE_SECONDS * powf(LONGEST_LINE_SECONDS / SHORTEST_LINE_SECONDS, rank);
        int length = prime_from((int)(seconds * rate));
        if (!delay_line_init(&fdn->lines[i], length)) return false;
        float way_left = scatter(&random, i * 11 % FDN_LINES, FDN_LINES);
        fdn->injection_ages[i] = length - (int)(way_left * (length - FDN_CHUNK));
        float tap = scatter(&random, i * 5 % FDN_LINES, FDN_LINES);
        fdn->tap_ages[i] = FDN_CHUNK + (int)(tap * TAP_SPAN_SECONDS * rate);
    }
    for (int i = 0; i < FDN_LINES / 2; i++) {
        float hertz = lerpf(SLOWEST_TURN_HZ, FASTEST_TURN_HZ, scatter(&random, i, FDN_LINES / 2));
        float angle = random_between(&random, 0, 2 * PI_F);
        float step = (i % 2 ? 2 : -2) * PI_F * hertz * FDN_CHUNK / rate;
        fdn->rotations[i] = (struct fdn_rotation){cosf(angle), sinf(angle), cosf(step), sinf(step)};
    }
    return delay_line_init(&fdn->taps, FDN_CHUNK + (int)(TAP_SPAN_SECONDS * rate));
}

void fdn_destroy(struct fdn *fdn) {
    delay_line_destroy(&fdn->taps);
    for (int i = 0; i < FDN_LINES; i++) delay_line_destroy(&fdn->lines[i]);
}

void fdn_forget(struct fdn *fdn) {
    delay_line_forget(&fdn->taps);
    for (int i = 0; i < FDN_LINES; i++) delay_line_forget(&fdn->lines[i]);
    memset(fdn->input_states, 0, sizeof fdn->input_states);
    memset(fdn->loop_states, 0, sizeof fdn->loop_states);
    fdn->tuning = fdn->target;
    fdn->glide_chunks = 0;
}

int fdn_memory_frames(const struct fdn *fdn) {
    return (int)((LONGEST_LINE_SECONDS + TAP_SPAN_SECONDS) * fdn->rate) + FDN_CHUNK;
}

static float gain_over(const struct fdn *fdn, int frames, float decay) {
    const float log_of_60_db = -6.907755f;
    return expf(log_of_60_db * frames / (decay * fdn->rate));
}

/* The gain of each line for a decay. Returns the input gain that makes up for the recirculation. */
static float line_gains(const struct fdn *fdn, float decay, float gains[FDN_LINES]) {
    float kept = 0;
    for (int i = 0; i < FDN_LINES; i++) {
        gains[i] = gain_over(fdn, fdn->lines[i].length, decay);
        kept += gains[i] * gains[i] / FDN_LINES;
    }
    return sqrtf(1 - kept);
}

/* Each line starts with the share of the energy that it would hold in a tail long under way. */
static void tune_injection(struct fdn *fdn, float decay) {
    float *gains = fdn->target.injection, energy = 0;
    for (int i = 0; i < FDN_LINES; i++) {
        int length = fdn->lines[i].length;
        gains[i] = sqrtf(length) * gain_over(fdn, length - fdn->injection_ages[i], decay);
        energy += gains[i] * gains[i];
    }
    for (int i = 0; i < FDN_LINES; i++) gains[i] /= sqrtf(energy);
    fdn->glide_chunks = GLIDE_CHUNKS;
}

static void tune_line(struct fdn *fdn, int line, const float weights[SHELVES_WEIGHTS]) {
    for (int k = 0; k < SHELVES_WEIGHTS; k++) fdn->target.loop[k][line] = weights[k];
}

void fdn_tune_tilted(struct fdn *fdn, float decay, float treble_decay) {
    float bass[FDN_LINES], treble[FDN_LINES], weights[SHELVES_WEIGHTS];
    shelves_tilt(line_gains(fdn, decay, bass), line_gains(fdn, treble_decay, treble),
                 fdn->target.input);
    for (int i = 0; i < FDN_LINES; i++) {
        shelves_tilt(bass[i], treble[i], weights);
        tune_line(fdn, i, weights);
    }
    tune_injection(fdn, decay);
}

void fdn_tune_octaves(struct fdn *fdn, const float decays[SHELVES_OCTAVES],
                      const float gains[SHELVES_OCTAVES]) {
    /* The treble carries on the trend of the air's loss. */
    float trend = MAX(0, 1 / decays[TOP] - 1 / decays[TOP - 1]);
    fdn_tune_bands(fdn, decays, 1 / (1 / decays[TOP] + 3 * trend), gains);
}

void fdn_tune_bands(struct fdn *fdn, const float decays[SHELVES_OCTAVES], float treble_decay,
                    const float gains[SHELVES_OCTAVES]) {
    float loops[SHELVES_WEIGHTS][FDN_LINES], inputs[SHELVES_WEIGHTS];
    float slowest = treble_decay, loudest = 0;
    for (int k = 0; k < SHELVES_OCTAVES; k++) {
        inputs[k] = gains[k] * line_gains(fdn, decays[k], loops[k]);
        slowest = MAX(slowest, decays[k]);
        loudest = MAX(loudest, inputs[k]);
    }
    /* The treble starts as loud as the top octave. */
    line_gains(fdn, treble_decay, loops[TREBLE]);
    inputs[TREBLE] = inputs[TOP];
    shelves_fit(&fdn->shelves, inputs, 2 * loudest, 0, fdn->target.input);

    for (int i = 0; i < FDN_LINES; i++) {
        float wanted[SHELVES_WEIGHTS], weights[SHELVES_WEIGHTS];
        for (int k = 0; k < SHELVES_WEIGHTS; k++) wanted[k] = loops[k][i];
        float most = gain_over(fdn, fdn->lines[i].length, slowest / LOSS_MARGIN);
        shelves_fit(&fdn->shelves, wanted, most, SLOW_EDGE_LEAN, weights);
        tune_line(fdn, i, weights);
    }
    tune_injection(fdn, decays[MIDDLE_OCTAVE]);
    fdn->first_corner = 0;
}

static void blend(float *restrict values, const float *restrict targets, int count, float share) {
    for (int i = 0; i < count; i++) values[i] = lerpf(values[i], targets[i], share);
}

static void glide(struct fdn *fdn) {
    float share = 1.0f / fdn->glide_chunks--;
    blend(fdn->tuning.input, fdn->target.input, SHELVES_WEIGHTS, share);
    blend(fdn->tuning.injection, fdn->target.injection, FDN_LINES, share);
    for (int k = fdn->first_corner; k < SHELVES_WEIGHTS; k++)
        blend(fdn->tuning.loop[k], fdn->target.loop[k], FDN_LINES, share);
}

void fdn_process(struct fdn *fdn, const float input[FDN_CHUNK],
                 float outputs[FDN_LINES][FDN_CHUNK]) {
    if (fdn->glide_chunks > 0) glide(fdn);
    fdn->kernels->process(fdn, input, outputs);
}
