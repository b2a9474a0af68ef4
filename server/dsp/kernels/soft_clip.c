#include "dsp/soft_clip.h"

#include "dsp/kernels/vector.h"

enum { PAST = SOFT_CLIP_HISTORY, ROW = PAST + SOFT_CLIP_MAX_FRAMES, PHASES = SOFT_CLIP_PHASES };

VECTOR_INLINE vfloat along(struct gain_span span, int frame, int frames) {
    return span.from + (span.to - span.from) / (float)frames * (vector_ramp() + (float)frame);
}

static void run(const struct soft_clip_filters *filters, struct soft_clip_state *state,
                struct gain_span hardness, struct gain_span wet, float *signal, int frames) {
    _Alignas(SIMD_ALIGNMENT) float input[ROW], added[PHASES][ROW];
    int up_taps = filters->up_taps, down_taps = filters->down_taps;
    memcpy(input, state->input, sizeof state->input);
    memcpy(input + PAST, signal, frames * sizeof *signal);
    for (int p = 0; p < PHASES; p++) memcpy(added[p], state->added[p], sizeof state->added[p]);

    for (int frame = 0; frame < frames; frame += VECTOR_LANES) {
        const float *now = input + PAST + frame;
        vfloat fine[PHASES] = {vector_load(now - up_taps / 2)}; /* phase 0 lies on a frame */
        for (int tap = 0; tap < up_taps; tap++) {
            vfloat past = vector_load(now - tap);
            VECTOR_UNROLL
            for (int p = 1; p < PHASES; p++) fine[p] += past * filters->up[tap][p];
        }
        vfloat k = along(hardness, frame, frames), square = k * k;
        VECTOR_UNROLL
        for (int p = 0; p < PHASES; p++) {
            vfloat gain = vector_sqrt((1 + square) / (1 + square * fine[p] * fine[p]));
            vector_store(added[p] + PAST + frame, fine[p] * (gain - 1));
        }
    }
    for (int frame = 0; frame < frames; frame += VECTOR_LANES) {
        vfloat sums[PHASES] = {{0}};
        for (int tap = 0; tap < down_taps; tap++) {
            VECTOR_UNROLL
            for (int p = 0; p < PHASES; p++)
                sums[p] += vector_load(added[p] + PAST + frame - 1 - tap) * filters->down[tap][p];
        }
        vfloat plain = vector_load(input + PAST + frame - (up_taps + down_taps) / 2);
        vector_store(signal + frame,
                     plain + along(wet, frame, frames) * (sums[0] + sums[1] + sums[2] + sums[3]));
    }
    memcpy(state->input, input + frames, sizeof state->input);
    for (int p = 0; p < PHASES; p++)
        memcpy(state->added[p], added[p] + frames, sizeof state->added[p]);
}

SIMD_DEFINE(soft_clip_kernels) = {.run = run};
