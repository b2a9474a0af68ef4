/* The fixed filters that prepare a stretch of the source for the smooth cubic. They run along time,
 * on whole vectors, and so write up to a vector past the count that they are given, and read two.
 */
#pragma once

#include "base/numbers.h"
#include "dsp/kernels/shuffle.h"
#include "dsp/resample_filters.h"

enum { PREFILTER_VECTORS = 4 }; /* share each tap that is loaded */
enum { FIXED_SLIDES = VECTOR_MAX_SLIDE ? BAND_MIN_PAIRS : 0 };
_Static_assert((int)FIXED_SLIDES <= VECTOR_MAX_SLIDE, "they all lie in one window");

VECTOR_INLINE void add_pair(const struct resample_band *band, int k, bool slides, const float *in,
                            int vectors, vfloat *sums, vfloat *differences) {
    VECTOR_UNROLL
    for (int v = 0; v < vectors; v++, in += VECTOR_LANES) {
        vfloat before = vector_load(in - k);
        vfloat after = slides ? vector_slide(in, 1 + k) : vector_load(in + 1 + k);
        VECTOR_IN_REGISTER(before);
        VECTOR_IN_REGISTER(after);
        sums[v] += band->sum_taps[k] * (after + before);
        differences[v] += band->difference_taps[k] * (after - before);
    }
}

VECTOR_INLINE void filter_vectors(const struct resample_band *band, int pairs, bool doubles,
                                  const float *in, int vectors, float *out) {
    vfloat sums[PREFILTER_VECTORS], differences[PREFILTER_VECTORS];
    VECTOR_UNROLL
    for (int v = 0; v < vectors; v++) {
        const float *at = in + v * VECTOR_LANES;
        vfloat before = vector_load(at);
        vfloat after = VECTOR_MAX_SLIDE ? vector_slide(at, 1) : vector_load(at + 1);
        sums[v] = band->sum_taps[0] * (after + before);
        differences[v] = band->difference_taps[0] * (after - before);
    }
    int k = 1;
    VECTOR_UNROLL /* so that the slides are constants */
        for (; k < FIXED_SLIDES; k++) add_pair(band, k, true, in, vectors, sums, differences);
    for (; k < MIN(pairs, VECTOR_MAX_SLIDE); k++)
        add_pair(band, k, true, in, vectors, sums, differences);
    for (; k < pairs; k++) add_pair(band, k, false, in, vectors, sums, differences);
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
    in += done, out += done << doubles;
    if (count - done > 2 * VECTOR_LANES)
        filter_vectors(band, pairs, doubles, in, 3, out);
    else if (count - done > VECTOR_LANES)
        filter_vectors(band, pairs, doubles, in, 2, out);
    else if (count > done)
        filter_vectors(band, pairs, doubles, in, 1, out);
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
            int even = (before % 2 ? after : before) / 2, odd = (before % 2 ? before : after) / 2;
            sum += taps[k] * (vector_load(odds + i + odd) + (VECTOR_MAX_SLIDE
                                                                 ? vector_slide(evens + i, even)
                                                                 : vector_load(evens + i + even)));
        }
        vector_store(out + i, sum);
    }
}
