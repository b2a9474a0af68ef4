/* The fixed filters that prepare a stretch of the source for the smooth cubic. They run along time,
 * on whole vectors, and so read and write up to a vector past the count that they are given. */
#pragma once

#include "dsp/kernels/shuffle.h"
#include "dsp/resample_filters.h"

enum { PREFILTER_VECTORS = 4 }; /* share each tap that is loaded */

VECTOR_INLINE void filter_vectors(const struct resample_band *band, int pairs, bool doubles,
                                  const float *in, int vectors, float *out) {
    vfloat sums[PREFILTER_VECTORS], differences[PREFILTER_VECTORS];
    VECTOR_UNROLL
    for (int v = 0; v < vectors; v++) {
        vfloat before = vector_load(in + v * VECTOR_LANES);
        vfloat after = vector_load(in + v * VECTOR_LANES + 1);
        sums[v] = band->sum_taps[0] * (after + before);
        differences[v] = band->difference_taps[0] * (after - before);
    }
    for (long k = 1; k < pairs; k++) {
        VECTOR_UNROLL
        for (int v = 0; v < vectors; v++) {
            vfloat before = vector_load(in + v * VECTOR_LANES - k);
            vfloat after = vector_load(in + v * VECTOR_LANES + 1 + k);
            VECTOR_IN_REGISTER(before);
            VECTOR_IN_REGISTER(after);
            sums[v] += band->sum_taps[k] * (after + before);
            differences[v] += band->difference_taps[k] * (after - before);
        }
    }
    VECTOR_UNROLL
    for (int v = 0; v < vectors; v++) {
        if (doubles)
            vector_store_interleaved(out + 2 * v * VECTOR_LANES, sums[v] - differences[v],
                                     sums[v] + differences[v]);
        else
            vector_store(out + v * VECTOR_LANES, sums[v]);
    }
}

VECTOR_INLINE void filter_stretch(const struct resample_band *band, bool doubles, const float *in,
                                  int count, float *out) {
    enum { STRIDE = PREFILTER_VECTORS * VECTOR_LANES };
    long done = 0;
    int pairs = band->pairs;
    for (; count - done > STRIDE - VECTOR_LANES; done += STRIDE)
        filter_vectors(band, pairs, doubles, in + done, PREFILTER_VECTORS, out + (done << doubles));
    for (; done < count; done += VECTOR_LANES)
        filter_vectors(band, pairs, doubles, in + done, 1, out + (done << doubles));
}

/* out[i] lies at in[i + 1/2]; or, when the band doubles, at in[i / 2 + 1/4]. */
static inline void prefilter_band(const struct resample_band *band, const float *in, int count,
                                  float *out) {
    if (band->doubles)
        filter_stretch(band, true, in, count, out);
    else
        filter_stretch(band, false, in, count, out);
}

/* out[i] lies at in[2 i + HALVING_PAIRS - 1/2]. `out` may be `in`. It reads up to two vectors past
 * the frames that it needs, and `scratch` is a vector longer than that. */
static inline void prefilter_halve(const float *in, int count, float *scratch, float *out) {
    int length = (count + HALVING_PAIRS - 1 + VECTOR_LANES - 1) & -VECTOR_LANES;
    float *evens = scratch, *odds = scratch + length;
    for (long i = 0; i < length; i += VECTOR_LANES) {
        vfloat even, odd;
        vector_load_interleaved(in + 2 * i, &even, &odd);
        vector_store(evens + i, even);
        vector_store(odds + i, odd);
    }
    vfloat taps[HALVING_PAIRS];
    VECTOR_UNROLL
    for (int k = 0; k < HALVING_PAIRS; k++) taps[k] = vector_splat(resample_halving_taps[k]);
    for (long i = 0; i < count; i += VECTOR_LANES) {
        vfloat sum = {0};
        VECTOR_UNROLL
        for (int k = 0; k < HALVING_PAIRS; k++) {
            int before = HALVING_PAIRS - 1 - k, after = HALVING_PAIRS + k;
            sum += taps[k] * (vector_load((before % 2 ? odds : evens) + i + before / 2) +
                              vector_load((after % 2 ? odds : evens) + i + after / 2));
        }
        vector_store(out + i, sum);
    }
}
