#include "dsp/eq_band.h"

#include "dsp/kernels/across.h"

static void run(const struct eq_matrix *given, struct eq_state *state, float *signal, int frames) {
    vfloat responses[VECTOR_LANES];
    VECTOR_UNROLL
    for (int i = 0; i < VECTOR_LANES; i++)
        responses[i] = vector_load(given->impulse + SIMD_MAX_LANES - i);
    vfloat from_band = vector_load(given->from_band), from_low = vector_load(given->from_low);
    vfloat to_band = vector_load(given->to_band), to_low = vector_load(given->to_low);
    struct eq_state band_adds = given->band_adds, low_adds = given->low_adds;
    vfloat band = vector_splat(state->band), low = vector_splat(state->low);

    for (float *at = signal; at < signal + frames; at += VECTOR_LANES) {
        vfloat in = vector_load(at), out[2] = {from_band * band, from_low * low};
        VECTOR_UNROLL
        for (int i = 0; i < VECTOR_LANES; i++) out[i % 2] += responses[i] * at[i];
        vector_store(at, out[0] + out[1]);
        vfloat more_band =
            vector_sum_across(in * to_band) + band_adds.band * band + low_adds.band * low;
        low += vector_sum_across(in * to_low) + band_adds.low * band + low_adds.low * low;
        band += more_band;
    }
    *state = (struct eq_state){band[0], low[0]};
}

SIMD_DEFINE(eq_kernels) = {.lanes = VECTOR_LANES, .run = run};
