#include "dsp/dynamics.h"

#include "dsp/kernels/across.h"
#include "dsp/kernels/elementary.h"

static void measure(float *const *signals, int count, int frames, float *peaks) {
    for (int start = 0; start < frames; start += DYNAMICS_STEP) {
        vfloat peak = {0};
        for (int i = 0; i < count; i++) {
            VECTOR_UNROLL
            for (int at = 0; at < DYNAMICS_STEP; at += VECTOR_LANES)
                peak = vector_max(vector_abs(vector_load(signals[i] + start + at)), peak);
        }
        *peaks++ = vector_max_across(peak)[0];
    }
}

static void apply(float *signal, int frames, const float *gains) {
    for (float *step = signal; step < signal + frames; step += DYNAMICS_STEP, gains++) {
        float from = gains[0], slope = (gains[1] - from) / DYNAMICS_STEP;
        VECTOR_UNROLL
        for (int at = 0; at < DYNAMICS_STEP; at += VECTOR_LANES) {
            vfloat gain = from + slope * (vector_ramp() + (float)(at + 1));
            vector_store(step + at, vector_load(step + at) * gain);
        }
    }
}

static float bound(float *signal, int frames) {
    vfloat peak = {0};
    for (float *at = signal; at < signal + frames; at += VECTOR_LANES) {
        vfloat value = vector_clamp(vector_load(at), -DYNAMICS_BOUND, DYNAMICS_BOUND);
        vector_store(at, value);
        peak = vector_max(vector_abs(value), peak);
    }
    return vector_max_across(peak)[0];
}

SIMD_DEFINE(dynamics_kernels) = {.measure = measure, .apply = apply, .bound = bound};
