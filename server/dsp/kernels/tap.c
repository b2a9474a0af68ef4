#include "dsp/tap.h"

#include "dsp/kernels/vector.h"

/* The cubic through four samples, at `part` of the way from the second to the third. A macro, since
 * it serves vectors and single samples alike. */
#define LAGRANGE(newer, at, older, oldest, part)                                                   \
    ((at) +                                                                                        \
     (part) * ((older) - (newer) * (1.0f / 3) - (at)*0.5f - (oldest) * (1.0f / 6) +                \
               (part) * (((newer) + (older)) * 0.5f - (at) +                                       \
                         (part) * (((at) - (older)) * 0.5f + ((oldest) - (newer)) * (1.0f / 6)))))

static inline int whole_delay(float delay) {
    return delay < 1 ? 1 : (int)delay;
}

/* A group of frames shares one whole delay, so its samples lie side by side. */
static void read_groups(const float *signal, float delay, float slope, float *out, int frames) {
    for (int group = 0; group < frames; group += TAP_GROUP) {
        int whole = whole_delay(delay + slope * (float)(group + TAP_GROUP * 0.5));
        VECTOR_UNROLL
        for (int lane = 0; lane < TAP_GROUP; lane += VECTOR_LANES) {
            int frame = group + lane;
            const float *at = signal + frame - whole;
            vfloat part = (delay - (float)whole) + slope * (vector_ramp() + (float)frame);
            vfloat a = vector_load(at + 1), b = vector_load(at);
            vfloat c = vector_load(at - 1), d = vector_load(at - 2);
            vector_store(out + frame, LAGRANGE(a, b, c, d, part));
        }
    }
}

static void read(const float *signal, float delay, float slope, float *out, int frames) {
    if (fabsf(slope) <= TAP_FAST_SLOPE) {
        read_groups(signal, delay, slope, out, frames);
        return;
    }
    for (int frame = 0; frame < frames; frame++) {
        float now = delay + slope * (float)frame;
        int whole = whole_delay(now);
        const float *at = signal + frame - whole;
        out[frame] = LAGRANGE(at[1], at[0], at[-1], at[-2], now - (float)whole);
    }
}

/* As many rows go together as leave their gains in registers. */
enum { ROWS_A_PASS = VECTOR_LANES == 16 ? 2 : 1 };

VECTOR_INLINE void mix_rows(const struct tap_signal *taps, int count, int first, float *rows,
                            long stride, int frames) {
    vfloat gains[ROWS_A_PASS][TAP_BATCH], slopes[ROWS_A_PASS][TAP_BATCH];
    const float *samples[TAP_BATCH];
    VECTOR_UNROLL
    for (int t = 0; t < count; t++) {
        samples[t] = taps[t].samples;
        VECTOR_UNROLL
        for (int row = 0; row < ROWS_A_PASS; row++) {
            vfloat slope = vector_splat(taps[t].slopes[first + row]);
            gains[row][t] = taps[t].gains[first + row] + slope * vector_ramp();
            slopes[row][t] = slope * VECTOR_LANES;
        }
    }
    for (long frame = 0; frame < frames; frame += VECTOR_LANES) {
        vfloat in[TAP_BATCH];
        VECTOR_UNROLL
        for (int t = 0; t < count; t++) in[t] = vector_load(samples[t] + frame);
        VECTOR_UNROLL
        for (int row = 0; row < ROWS_A_PASS; row++) {
            float *out = rows + (first + row) * stride + frame;
            vfloat sum = vector_load(out);
            VECTOR_UNROLL
            for (int t = 0; t < count; t++) {
                sum += in[t] * gains[row][t];
                gains[row][t] += slopes[row][t];
            }
            vector_store(out, sum);
        }
    }
}

static void mix(const struct tap_signal *taps, int count, float *rows, int stride, int frames) {
    for (int first = 0; first < TAP_ROWS; first += ROWS_A_PASS) {
        if (count == 1)
            mix_rows(taps, 1, first, rows, stride, frames);
        else if (count == 2)
            mix_rows(taps, 2, first, rows, stride, frames);
        else if (count == 3)
            mix_rows(taps, 3, first, rows, stride, frames);
        else
            mix_rows(taps, TAP_BATCH, first, rows, stride, frames);
    }
}

SIMD_DEFINE(tap_kernels) = {.read = read, .mix = mix};
