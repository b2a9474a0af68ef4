/* Moving floats between lanes: transposing, interleaving, and picking from a window. */
#pragma once

#include "dsp/kernels/vector.h"

#if VECTOR_LANES > 1
/* A vector is a row of quads, of four lanes each, and shuffles inside a quad are the cheap ones.
 * These two move quad q from or to rows[4 * q] + offset. */
VECTOR_INLINE vfloat vector_load_quads(const float *const *rows, long offset) {
#if VECTOR_LANES == 16 && defined(__AVX512F__)
    __m512 value = _mm512_castps128_ps512(_mm_loadu_ps(rows[0] + offset));
    value = _mm512_insertf32x4(value, _mm_loadu_ps(rows[4] + offset), 1);
    value = _mm512_insertf32x4(value, _mm_loadu_ps(rows[8] + offset), 2);
    return _mm512_insertf32x4(value, _mm_loadu_ps(rows[12] + offset), 3);
#elif VECTOR_LANES == 8 && defined(__AVX__)
    return _mm256_loadu2_m128(rows[4] + offset, rows[0] + offset);
#else
    vfloat value;
    for (int lane = 0; lane < VECTOR_LANES; lane += 4)
        memcpy((float *)&value + lane, rows[lane] + offset, 4 * sizeof(float));
    return value;
#endif
}

VECTOR_INLINE void vector_store_quads(float *const *rows, long offset, vfloat value) {
#if VECTOR_LANES == 16 && defined(__AVX512F__)
    _mm_storeu_ps(rows[0] + offset, _mm512_castps512_ps128(value));
    _mm_storeu_ps(rows[4] + offset, _mm512_extractf32x4_ps(value, 1));
    _mm_storeu_ps(rows[8] + offset, _mm512_extractf32x4_ps(value, 2));
    _mm_storeu_ps(rows[12] + offset, _mm512_extractf32x4_ps(value, 3));
#elif VECTOR_LANES == 8 && defined(__AVX__)
    _mm256_storeu2_m128(rows[4] + offset, rows[0] + offset, value);
#else
    for (int lane = 0; lane < VECTOR_LANES; lane += 4)
        memcpy(rows[lane] + offset, (float *)&value + lane, 4 * sizeof(float));
#endif
}

#define QUAD_PICK(lane, a, b, c, d)                                                                \
    ((lane) / 4 * 4 + ((lane) % 4 == 0 ? (a) : (lane) % 4 == 1 ? (b) : (lane) % 4 == 2 ? (c) : (d)))
#define QUAD_ZIP_LOW(lane) QUAD_PICK(lane, 0, VECTOR_LANES, 1, VECTOR_LANES + 1)
#define QUAD_ZIP_HIGH(lane) (QUAD_ZIP_LOW(lane) + 2)
#define QUAD_EVENS(lane) QUAD_PICK(lane, 0, 2, VECTOR_LANES, VECTOR_LANES + 2)
#define QUAD_ODDS(lane) (QUAD_EVENS(lane) + 1)

/* Transposes each 4 x 4 square. */
VECTOR_INLINE void vector_transpose_quads(vfloat v[4]) {
    vfloat even_01 = VECTOR_SHUFFLE(v[0], v[1], QUAD_EVENS);
    vfloat odd_01 = VECTOR_SHUFFLE(v[0], v[1], QUAD_ODDS);
    vfloat even_23 = VECTOR_SHUFFLE(v[2], v[3], QUAD_EVENS);
    vfloat odd_23 = VECTOR_SHUFFLE(v[2], v[3], QUAD_ODDS);
    v[0] = VECTOR_SHUFFLE(even_01, even_23, QUAD_EVENS);
    v[1] = VECTOR_SHUFFLE(odd_01, odd_23, QUAD_EVENS);
    v[2] = VECTOR_SHUFFLE(even_01, even_23, QUAD_ODDS);
    v[3] = VECTOR_SHUFFLE(odd_01, odd_23, QUAD_ODDS);
}
#endif

/* columns[k][lane] = rows[lane][offset + k] */
VECTOR_INLINE void vector_load_columns(const float *const rows[VECTOR_LANES], long offset,
                                       vfloat columns[4]) {
#if VECTOR_LANES == 1
    VECTOR_UNROLL
    for (int k = 0; k < 4; k++) columns[k] = vector_load(rows[0] + offset + k);
#else
    VECTOR_UNROLL
    for (int k = 0; k < 4; k++) columns[k] = vector_load_quads(rows + k, offset);
    vector_transpose_quads(columns);
#endif
}

/* The reverse. It leaves `columns` shuffled. */
VECTOR_INLINE void vector_store_columns(float *const rows[VECTOR_LANES], long offset,
                                        vfloat columns[4]) {
#if VECTOR_LANES == 1
    VECTOR_UNROLL
    for (int k = 0; k < 4; k++) vector_store(rows[0] + offset + k, columns[k]);
#else
    vector_transpose_quads(columns);
    VECTOR_UNROLL
    for (int k = 0; k < 4; k++) vector_store_quads(rows + k, offset, columns[k]);
#endif
}

#define PICK_ZIP_LOW(lane) ((lane) / 2 + (lane) % 2 * VECTOR_LANES)
#define PICK_ZIP_HIGH(lane) PICK_ZIP_LOW((lane) + VECTOR_LANES)
#define PICK_EVEN(lane) (2 * (lane))
#define PICK_ODD(lane) (2 * (lane) + 1)

/* Stores even[0], odd[0], even[1], odd[1], ... */
VECTOR_INLINE void vector_store_interleaved(float *to, vfloat even, vfloat odd) {
#if VECTOR_LANES == 8 /* AVX2 crosses quads faster in a store than in a shuffle */
    float *const rows[] = {[0] = to, [4] = to + 8};
    vector_store_quads(rows, 0, VECTOR_SHUFFLE(even, odd, QUAD_ZIP_LOW));
    vector_store_quads(rows, 4, VECTOR_SHUFFLE(even, odd, QUAD_ZIP_HIGH));
#else
    vector_store(to, VECTOR_SHUFFLE(even, odd, PICK_ZIP_LOW));
    vector_store(to + VECTOR_LANES, VECTOR_SHUFFLE(even, odd, PICK_ZIP_HIGH));
#endif
}

VECTOR_INLINE void vector_load_interleaved(const float *from, vfloat *even, vfloat *odd) {
    vfloat low = vector_load(from), high = vector_load(from + VECTOR_LANES);
    *even = VECTOR_SHUFFLE(low, high, PICK_EVEN);
    *odd = VECTOR_SHUFFLE(low, high, PICK_ODD);
}

enum { VECTOR_WINDOW = VECTOR_LANES == 16 ? 32 : VECTOR_LANES };

/* Lane i is window[index[i]], of VECTOR_WINDOW floats. One instruction with AVX2 and AVX-512. */
VECTOR_INLINE vfloat vector_pick(const float *window, vint index) {
#if VECTOR_LANES == 16 && defined(__AVX512F__)
    return _mm512_permutex2var_ps(vector_load(window), (__m512i)index, vector_load(window + 16));
#elif VECTOR_LANES == 8 && defined(__AVX2__)
    return _mm256_permutevar8x32_ps(vector_load(window), (__m256i)index);
#else
    float loaded[VECTOR_WINDOW];
    memcpy(loaded, window, sizeof loaded);
    vfloat picked = {0};
    for (int lane = 0; lane < VECTOR_LANES; lane++)
        picked[lane] = loaded[index[lane] & (VECTOR_WINDOW - 1)];
    return picked;
#endif
}

/* The same from two windows: the lower half of the lanes picks from one, the upper from the other.
 */
VECTOR_INLINE vfloat vector_pick_halves(const float *lower, const float *upper, vint index) {
#if VECTOR_LANES == 16 && defined(__AVX512F__)
    /* The lanes that the mask leaves out keep their index. */
    __m512 half = _mm512_mask2_permutex2var_ps(vector_load(lower), (__m512i)index, 0x00ff,
                                               vector_load(lower + 16));
    return _mm512_mask2_permutex2var_ps(vector_load(upper), (__m512i)half, 0xff00,
                                        vector_load(upper + 16));
#else
    return vector_select((vint){VECTOR_EACH()} < VECTOR_LANES / 2, vector_pick(lower, index),
                         vector_pick(upper, index));
#endif
}

/* A vector of 16 floats fills a cache line, so nearly every load of one touches two lines, and
 * takes twice as long. A filter is then fastest with half of its taps shuffled out of registers. */
enum { VECTOR_MAX_SLIDE = VECTOR_WINDOW - VECTOR_LANES };

/* vector_load(window + slide), for a slide of at most VECTOR_MAX_SLIDE. It reads the whole window.
 */
VECTOR_INLINE vfloat vector_slide(const float *window, int slide) {
    return vector_pick(window, (vint){VECTOR_EACH()} + slide);
}
