#include "dsp/eq_band.h"

#include "base/numbers.h"

#define HIGHEST_SHARE_OF_RATE 0.499

struct eq_tuning eq_tune(enum eq_shape shape, float frequency, float gain_db, float q, float rate) {
    float warp = (float)tan(M_PI * MIN((double)frequency / rate, HIGHEST_SHARE_OF_RATE));
    float gain = powf(10, gain_db / 20), half = sqrtf(gain);
    switch (shape) {
    case EQ_PEAK: return (struct eq_tuning){warp, 1 / (q * half), 1, gain, 1};
    case EQ_LOW_SHELF: return (struct eq_tuning){warp / sqrtf(half), 1 / q, gain, half, 1};
    case EQ_HIGH_SHELF: return (struct eq_tuning){warp * sqrtf(half), 1 / q, 1, half, gain};
    case EQ_LOWPASS: return (struct eq_tuning){warp, 1 / q, 1, 0, 0};
    case EQ_HIGHPASS: return (struct eq_tuning){warp, 1 / q, 0, 0, 1};
    case EQ_BANDPASS: return (struct eq_tuning){warp, 1 / q, 0, 1, 0};
    case EQ_NOTCH: break;
    }
    return (struct eq_tuning){warp, 1 / q, 1, 0, 1};
}

/* Geometric, but for a gain that is all but off, which would take most of the glide to be heard. */
static float blend(float from, float to, float share, float least) {
    return MIN(from, to) > least ? from * powf(to / from, share) : lerpf(from, to, share);
}

struct eq_tuning eq_blend(const struct eq_tuning *from, const struct eq_tuning *to, float share) {
    const float off = 1e-3f;
    return (struct eq_tuning){
        blend(from->warp, to->warp, share, 0), blend(from->damping, to->damping, share, 0),
        blend(from->low, to->low, share, off), blend(from->band, to->band, share, off),
        blend(from->high, to->high, share, off)};
}

struct exact_state {
    double band, low;
};

static inline double step(const struct eq_tuning *tuning, struct exact_state *state, double in) {
    double warp = tuning->warp, scale = 1 / (1 + warp * (warp + tuning->damping));
    double band = scale * state->band + scale * warp * (in - state->low);
    double low = state->low + warp * band;
    *state = (struct exact_state){2 * band - state->band, 2 * low - state->low};
    band *= tuning->damping;
    return tuning->low * low + tuning->band * band + tuning->high * (in - band - low);
}

void eq_matrix_init(struct eq_matrix *matrix, const struct eq_tuning *tuning, int lanes) {
    *matrix = (struct eq_matrix){0};
    struct exact_state struck = {0}, band = {.band = 1}, low = {.low = 1};
    for (int i = 0; i < lanes; i++) {
        matrix->impulse[SIMD_MAX_LANES + i] = (float)step(tuning, &struck, i == 0);
        matrix->to_band[lanes - 1 - i] = (float)struck.band;
        matrix->to_low[lanes - 1 - i] = (float)struck.low;
        matrix->from_band[i] = (float)step(tuning, &band, 0);
        matrix->from_low[i] = (float)step(tuning, &low, 0);
    }
    /* Differences, since a float near 1 could not hold a bass filter's slow decay. */
    matrix->band_adds = (struct eq_state){(float)(band.band - 1), (float)band.low};
    matrix->low_adds = (struct eq_state){(float)low.band, (float)(low.low - 1)};
}

void eq_glide(const struct eq_tuning *from, const struct eq_tuning *to, struct eq_state *states,
              float *const *signals, int count, int frames) {
    float each = 1 / (float)frames;
    float warp_step = powf(to->warp / from->warp, each);
    float damping_step = powf(to->damping / from->damping, each);
    for (int i = 0; i < count; i++) {
        struct eq_tuning now = *from;
        struct exact_state state = {states[i].band, states[i].low};
        for (int frame = 0; frame < frames; frame++) {
            float share = (float)(frame + 1) * each;
            now.warp *= warp_step, now.damping *= damping_step;
            now.low = lerpf(from->low, to->low, share);
            now.band = lerpf(from->band, to->band, share);
            now.high = lerpf(from->high, to->high, share);
            signals[i][frame] = (float)step(&now, &state, signals[i][frame]);
        }
        states[i] = (struct eq_state){(float)state.band, (float)state.low};
    }
}
