/* A Fourier transform for convolution alone, which can be done a small piece at a time. No library
 * offers that, and the audio thread needs it to spread a long transform over many blocks.
 *
 * N points are a polynomial modulo t^N - i. The product of two real blocks then has the first half
 * of their convolution as its real part, and the second as its imaginary part. A pass splits each
 * polynomial modulo t^n - c in two, modulo t^(n/2) - sqrt(c) and t^(n/2) + sqrt(c). These form a
 * tree: node 1 is the whole, node k has the halves 2k and 2k + 1, and roots[k] is its sqrt(c). The
 * bins end in an order that depends on the instruction set, which a product does not mind. */
#pragma once

#include "dsp/simd.h"

enum { SPECTRUM_SMALLEST = 2 * SIMD_MAX_LANES };

/* Complex numbers, with their parts apart. */
struct complex_row {
    float *real, *imaginary;
};

static inline struct complex_row complex_row_from(struct complex_row row, int first) {
    return (struct complex_row){row.real + first, row.imaginary + first};
}

/* Every count and size is a power of two, and at least SPECTRUM_SMALLEST. */
struct spectrum_kernels {
    /* Part of one pass over `node`: `count` points, each paired with the one `half` further on.
     * `join` undoes `split`, and doubles the values. */
    void (*split)(struct complex_row points, int half, int count, struct complex_row roots,
                  int node);
    void (*join)(struct complex_row points, int half, int count, struct complex_row roots,
                 int node);

    /* All the passes of `node`, which has `size` points, and of the nodes under it. */
    void (*split_all)(struct complex_row points, int size, struct complex_row roots, int node);
    void (*join_all)(struct complex_row points, int size, struct complex_row roots, int node);

    /* A table holds `slots` spectra of `size` bins in 2 x size x slots floats, in the order in
     * which `multiply` reads them. */
    void (*store)(struct complex_row bins, int size, float *table, int slots, int slot);

    /* bins = the sum over i of a[i] x b[(first + i) % slots] */
    void (*multiply)(struct complex_row bins, int size, const float *a, const float *b, int slots,
                     int first);
};

SIMD_DECLARE(spectrum_kernels);
