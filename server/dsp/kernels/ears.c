#include "dsp/ears.h"

#include "base/numbers.h"
#include "dsp/kernels/vector.h"

enum {
    LANES = VECTOR_LANES,
    SUMS = 8,      /* independent sums that keep two multipliers busy */
    MAX_SHARE = 4, /* taps that use each load */
    HALF = MAX_SHARE * LANES,
    HALVES_PAY = LANES > 1 && 2 * HALF <= EARS_STEP,
    BLOCKS_PAY = EARS_STEP / LANES == MAX_SHARE,
};

/* Inlined, such a function loses some of its sums' registers to what its caller's loop keeps. */
#define OWN_REGISTERS static __attribute__((noinline))

static void weigh(const float *const rows[EARS_ROWS], const float weights[EARS_ROWS], int taps,
                  float *filter) {
    const float *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    float of_a = weights[0], of_b = weights[1], of_c = weights[2], of_d = weights[3];
    for (int k = 0; k < taps; k += LANES)
        vector_store(filter + k, (vector_load(a + k) * of_a + vector_load(b + k) * of_b) +
                                     (vector_load(c + k) * of_c + vector_load(d + k) * of_d));
}

/* Lagrange's weights for a delay of EARS_DELAY_LATENCY + `fraction`, as polynomials in it. */
VECTOR_INLINE void delay_weights(float fraction, float weights[SIMD_MAX_LANES]) {
    static const float powers[EARS_DELAY_TAPS][SIMD_MAX_LANES] = {
        {0, 0, 1, 0, 0, 0},
        {1 / 20.f, -1 / 2.f, -1 / 3.f, 1, -1 / 4.f, 1 / 30.f},
        {-1 / 24.f, 2 / 3.f, -5 / 4.f, 2 / 3.f, -1 / 24.f, 0},
        {-1 / 24.f, -1 / 24.f, 5 / 12.f, -7 / 12.f, 7 / 24.f, -1 / 24.f},
        {1 / 24.f, -1 / 6.f, 1 / 4.f, -1 / 6.f, 1 / 24.f, 0},
        {-1 / 120.f, 1 / 24.f, -1 / 12.f, 1 / 12.f, -1 / 24.f, 1 / 120.f},
    };
    for (int k = 0; k < EARS_DELAY_TAPS; k += LANES) {
        vfloat sum = vector_load(powers[EARS_DELAY_TAPS - 1] + k);
        VECTOR_UNROLL
        for (int power = EARS_DELAY_TAPS - 2; power >= 0; power--)
            sum = sum * fraction + vector_load(powers[power] + k);
        vector_store(weights + k, sum);
    }
}

struct delay_step {
    float first[SIMD_MAX_LANES], last[SIMD_MAX_LANES];
    int whole;
};

VECTOR_INLINE void delay_step(const float *in, int frames, const struct delay_step *step,
                              float *out) {
    vfloat weights[EARS_DELAY_TAPS], slopes[EARS_DELAY_TAPS];
    VECTOR_UNROLL
    for (int k = 0; k < EARS_DELAY_TAPS; k++) {
        vfloat first = vector_splat(step->first[k]), change = step->last[k] - first;
        weights[k] = first + change * (vector_ramp() / (float)frames);
        slopes[k] = change * ((float)LANES / frames);
    }
    in -= step->whole;
    for (int i = 0; i < frames; i += LANES) {
        vfloat sums[2] = {vector_load(in + i) * weights[0], vector_load(in + i - 1) * weights[1]};
        VECTOR_UNROLL
        for (int k = 2; k < EARS_DELAY_TAPS; k++)
            sums[k % 2] += vector_load(in + i - k) * weights[k];
        VECTOR_UNROLL
        for (int k = 0; k < EARS_DELAY_TAPS; k++) weights[k] += slopes[k];
        vector_store(out + i, sums[0] + sums[1]);
    }
}

/* Both ends of a step share one whole delay, so a fraction may stray a little outside 0 to 1. */
static void delay(const float *in, int frames, float first, float slope, float *out) {
    struct delay_step steps[EARS_MAX_FRAMES / EARS_STEP];
    for (int start = 0; start < frames; start += EARS_STEP) {
        struct delay_step *step = &steps[start / EARS_STEP];
        float from = MAX(first + slope * start, 0);
        float to = MAX(first + slope * MIN(start + EARS_STEP, frames), 0);
        step->whole = (int)((from + to) / 2);
        delay_weights(from - step->whole, step->first);
        delay_weights(to - step->whole, step->last);
    }
    for (int start = 0; start < frames; start += EARS_STEP) {
        if (frames - start >= EARS_STEP)
            delay_step(in + start, EARS_STEP, &steps[start / EARS_STEP], out + start);
        else
            delay_step(in + start, EARS_STEP / 2, &steps[start / EARS_STEP], out + start);
    }
}

/* Taps a whole vector apart need the same loads, a vector later: `share` of them go together. */
VECTOR_INLINE void add_taps(const float *in, const float *filter, int share, int vectors,
                            vfloat *sums) {
    vfloat taps[MAX_SHARE];
    VECTOR_UNROLL
    for (int k = 0; k < share; k++) taps[k] = vector_splat(filter[k * LANES]);
    VECTOR_UNROLL
    for (int at = 1 - share; at < vectors; at++) {
        vfloat samples = vector_load(in + at * LANES);
        VECTOR_IN_REGISTER(samples);
        VECTOR_UNROLL
        for (int k = 0; k < share; k++)
            if (at + k >= 0 && at + k < vectors) sums[at + k] += samples * taps[k];
    }
}

/* Takes `share` vectors of taps out of each `stride`. With fewer vectors than SUMS, neighbouring
 * taps go to separate sets of sums, which end up in the first. */
VECTOR_INLINE void sum_taps(const float *in, const float *filter, int taps, int share, int stride,
                            int vectors, vfloat sums[SUMS]) {
    const int sets = SUMS / vectors;
    VECTOR_UNROLL
    for (int v = 0; v < SUMS; v++) sums[v] = (vfloat){0};
    for (int group = 0; group < taps; group += stride * LANES)
        for (int tap = group; tap < group + LANES; tap += sets) {
            VECTOR_UNROLL
            for (int set = 0; set < sets; set++)
                add_taps(in - tap - set, filter + tap + set, share, vectors, sums + set * vectors);
        }
    VECTOR_UNROLL
    for (int v = vectors; v < SUMS; v++) sums[v % vectors] += sums[v];
}

VECTOR_INLINE void add_to_target(const vfloat *sums, int vectors, const struct blend_target *target,
                                 int start) {
    float *out = target->out + start, slope = target->slope;
    vfloat gain = target->gain + slope * (vector_ramp() + (float)start);
    VECTOR_UNROLL
    for (int v = 0; v < vectors; v++) {
        vector_store(out + v * LANES, vector_load(out + v * LANES) + sums[v] * gain);
        gain += slope * LANES;
    }
}

VECTOR_INLINE void convolve_plainly(const float *in, int start, int frames, const float *filter,
                                    int taps, const struct blend_target *target) {
    const int vectors = MIN(SUMS, frames / LANES), share = MIN(MAX_SHARE, 32 / LANES);
    for (int at = start; at < start + frames; at += vectors * LANES) {
        vfloat sums[SUMS];
        if (share < MAX_SHARE && taps % (MAX_SHARE * LANES) == 0)
            sum_taps(in + at, filter, taps, MAX_SHARE, MAX_SHARE, vectors, sums);
        else
            sum_taps(in + at, filter, taps, share, share, vectors, sums);
        add_to_target(sums, vectors, target, at);
    }
}

OWN_REGISTERS void convolve_step(const float *in, int start, int frames, const float *filter,
                                 int taps, const struct blend_target *target) {
    if (frames == EARS_STEP)
        convolve_plainly(in, start, EARS_STEP, filter, taps, target);
    else
        convolve_plainly(in, start, EARS_STEP / 2, filter, taps, target);
}

/* add_taps() with the filter's second half for the first half of the sums, and the other way round.
 * The two meet in the middle, and share its loads. */
VECTOR_INLINE void add_crossed_taps(const float *in, const float *filter, vfloat sums[SUMS]) {
    vfloat taps[SUMS];
    VECTOR_UNROLL
    for (int at = 1 - MAX_SHARE; at < SUMS; at++) {
        if (at <= MAX_SHARE) taps[MAX_SHARE - at] = vector_splat(filter[HALF - at * LANES]);
        vfloat samples = vector_load(in + at * LANES);
        VECTOR_IN_REGISTER(samples);
        VECTOR_UNROLL
        for (int k = 0; k < MAX_SHARE; k++)
            if (at + k >= 0 && at + k < SUMS)
                sums[at + k] += samples * taps[at + k < MAX_SHARE ? MAX_SHARE + k : k];
    }
}

/* Karatsuba's three products in place of four. With the filter in halves a and b, and the input's
 * changes d[n] = x[n] - x[n - HALF]:
 *     y[n] = (a + b) * x[n] - b * d[n]        y[n + HALF] = (a + b) * x[n] + a * d[n + HALF] */
OWN_REGISTERS void convolve_by_halves(const float *in, const float *changes, int start,
                                      const float *filter, const float *folded, int taps,
                                      const struct blend_target *target) {
    vfloat sums[SUMS];
    sum_taps(in + start, folded, taps, MAX_SHARE, SUMS, MAX_SHARE, sums);
    VECTOR_UNROLL
    for (int v = 0; v < MAX_SHARE; v++) sums[MAX_SHARE + v] = sums[v], sums[v] = -sums[v];
    for (int group = 0; group < taps; group += 2 * HALF)
        for (int tap = group; tap < group + LANES; tap++)
            add_crossed_taps(changes + start - tap, filter + tap, sums);
    VECTOR_UNROLL
    for (int v = 0; v < MAX_SHARE; v++) sums[v] = -sums[v];
    add_to_target(sums, SUMS, target, start);
}

VECTOR_INLINE vfloat load_between(const float *from, const float *to, int tap, float share) {
    vfloat first = vector_load(from + tap);
    return first + (vector_load(to + tap) - first) * share;
}

static void convolve_fast(const float *in, int frames, const float *from, const float *to, int taps,
                          const struct blend_target *target) {
    _Alignas(SIMD_ALIGNMENT) float filter[EARS_MAX_TAPS], folded[EARS_MAX_TAPS];
    _Alignas(SIMD_ALIGNMENT) float room[EARS_MAX_TAPS + EARS_MAX_FRAMES];
    float *changes = room + EARS_MAX_TAPS, frame_share = 1.0f / frames;
    for (int start = HALF - taps; start < frames; start += HALF) {
        VECTOR_UNROLL
        for (int i = 0; i < HALF; i += LANES)
            vector_store(changes + start + i,
                         vector_load(in + start + i) - vector_load(in + start + i - HALF));
    }
    for (int start = 0; start < frames; start += EARS_STEP) {
        float share = (start + EARS_STEP / 2.0f) * frame_share;
        for (int group = 0; group < taps; group += 2 * HALF) {
            VECTOR_UNROLL
            for (int k = 0; k < HALF; k += LANES) {
                vfloat a = load_between(from, to, group + k, share);
                vfloat b = load_between(from, to, group + k + HALF, share);
                vector_store(filter + group + k, a);
                vector_store(filter + group + k + HALF, b);
                vector_store(folded + group + k, a + b);
            }
        }
        for (int at = start; at < start + EARS_STEP; at += 2 * HALF)
            convolve_by_halves(in, changes, at, filter, folded, taps, target);
    }
}

/* With a step in only MAX_SHARE vectors, there are nearly half as many loads as products. So all
 * the steps of a full block run side by side, and share the loads where they meet. */
OWN_REGISTERS void convolve_block(const float *in, const float *from, const float *to, int taps,
                                  const struct blend_target *target) {
    enum { STEPS = EARS_MAX_FRAMES / EARS_STEP, VECTORS = STEPS * MAX_SHARE };
    _Alignas(SIMD_ALIGNMENT) float filters[STEPS][EARS_MAX_TAPS];
    for (int k = 0; k < taps; k += LANES) {
        VECTOR_UNROLL
        for (int step = 0; step < STEPS; step++)
            vector_store(filters[step] + k, load_between(from, to, k, (step + 0.5f) / STEPS));
    }
    vfloat sums[VECTORS];
    VECTOR_UNROLL
    for (int v = 0; v < VECTORS; v++) sums[v] = (vfloat){0};
    for (long group = 0; group < taps; group += HALF)
        for (long tap = group; tap < group + LANES; tap++) {
#pragma GCC unroll 32
            for (int at = 1 - MAX_SHARE; at < VECTORS; at++) {
                vfloat samples = vector_load(in - tap + at * LANES);
                VECTOR_IN_REGISTER(samples);
                VECTOR_UNROLL
                for (int k = 0; k < MAX_SHARE; k++)
                    if (at + k >= 0 && at + k < VECTORS)
                        sums[at + k] += samples * filters[(at + k) / MAX_SHARE][tap + k * LANES];
            }
        }
    add_to_target(sums, VECTORS, target, 0);
}

static void convolve(const float *in, int frames, const float *from, const float *to, int taps,
                     const struct blend_target *target) {
    if (HALVES_PAY && taps % (2 * HALF) == 0 && frames % EARS_STEP == 0) {
        convolve_fast(in, frames, from, to, taps, target);
        return;
    }
    if (BLOCKS_PAY && taps % HALF == 0 && frames == EARS_MAX_FRAMES) {
        convolve_block(in, from, to, taps, target);
        return;
    }
    _Alignas(SIMD_ALIGNMENT) float filter[EARS_MAX_TAPS];
    for (int start = 0; start < frames; start += EARS_STEP) {
        int count = MIN(EARS_STEP, frames - start);
        float share = (start + count / 2.0f) / frames;
        for (int k = 0; k < taps; k += LANES)
            vector_store(filter + k, load_between(from, to, k, share));
        convolve_step(in, start, count, filter, taps, target);
    }
}

SIMD_DEFINE(ears_kernels) = {.weigh = weigh, .delay = delay, .convolve = convolve};
