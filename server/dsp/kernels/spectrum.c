#include "dsp/spectrum.h"

#include "dsp/kernels/shuffle.h"

enum { PAIR = 2 * VECTOR_LANES };

struct vcomplex {
    vfloat real, imaginary;
};

VECTOR_INLINE struct vcomplex load(struct complex_row row, int at) {
    return (struct vcomplex){vector_load(row.real + at), vector_load(row.imaginary + at)};
}

VECTOR_INLINE void put(struct complex_row row, int at, struct vcomplex value) {
    vector_store(row.real + at, value.real);
    vector_store(row.imaginary + at, value.imaginary);
}

#define PICK_OF_2(lane) ((lane) % 2)
#define PICK_OF_4(lane) ((lane) % 4)
#define PICK_OF_8(lane) ((lane) % 8)

/* The first `count` floats, over and over. */
VECTOR_INLINE vfloat repeat(const float *values, int count) {
    if (count == 1) return vector_splat(*values);
    vfloat all = vector_load(values);
    return count == VECTOR_LANES ? all
           : count == 2          ? VECTOR_SHUFFLE(all, all, PICK_OF_2)
           : count == 4          ? VECTOR_SHUFFLE(all, all, PICK_OF_4)
                                 : VECTOR_SHUFFLE(all, all, PICK_OF_8);
}

/* Those of the `count` nodes that lie side by side under `node`. */
VECTOR_INLINE struct vcomplex roots_under(struct complex_row roots, int node, int count) {
    return (struct vcomplex){repeat(roots.real + node * count, count),
                             repeat(roots.imaginary + node * count, count)};
}

VECTOR_INLINE void butterfly(struct vcomplex *a, struct vcomplex *b, struct vcomplex root,
                             bool joins) {
    struct vcomplex x = *a, y = *b;
    if (joins) {
        struct vcomplex gap = {x.real - y.real, x.imaginary - y.imaginary};
        *a = (struct vcomplex){x.real + y.real, x.imaginary + y.imaginary};
        *b = (struct vcomplex){gap.real * root.real + gap.imaginary * root.imaginary,
                               gap.imaginary * root.real - gap.real * root.imaginary};
    } else {
        struct vcomplex turned = {y.real * root.real - y.imaginary * root.imaginary,
                                  y.real * root.imaginary + y.imaginary * root.real};
        *a = (struct vcomplex){x.real + turned.real, x.imaginary + turned.imaginary};
        *b = (struct vcomplex){x.real - turned.real, x.imaginary - turned.imaginary};
    }
}

VECTOR_INLINE void pass(struct complex_row points, int half, int count, struct complex_row roots,
                        int node, bool joins) {
    struct vcomplex root = roots_under(roots, node, 1);
    for (int at = 0; at < count; at += VECTOR_LANES) {
        struct vcomplex a = load(points, at), b = load(points, at + half);
        butterfly(&a, &b, root, joins);
        put(points, at, a), put(points, at + half, b);
    }
}

static void split(struct complex_row points, int half, int count, struct complex_row roots,
                  int node) {
    pass(points, half, count, roots, node, false);
}

static void join(struct complex_row points, int half, int count, struct complex_row roots,
                 int node) {
    pass(points, half, count, roots, node, true);
}

/* Interleaving two vectors brings the next pass's pairs into the same lanes. */
VECTOR_INLINE void zip(vfloat *a, vfloat *b) {
    vfloat low = VECTOR_SHUFFLE(*a, *b, PICK_ZIP_LOW);
    *b = VECTOR_SHUFFLE(*a, *b, PICK_ZIP_HIGH);
    *a = low;
}

VECTOR_INLINE void unzip(vfloat *a, vfloat *b) {
    vfloat even = VECTOR_SHUFFLE(*a, *b, PICK_EVEN);
    *b = VECTOR_SHUFFLE(*a, *b, PICK_ODD);
    *a = even;
}

enum { PASSES_IN_LANES = (VECTOR_LANES > 1) * 2 + (VECTOR_LANES > 4) + (VECTOR_LANES > 8) };

static void split_all(struct complex_row points, int size, struct complex_row roots, int node) {
    for (int length = size; length > PAIR; length /= 2, node *= 2)
        for (int at = 0, own = node; at < size; at += length, own++)
            pass(complex_row_from(points, at), length / 2, length / 2, roots, own, false);
    for (int at = 0; at < size; at += PAIR, node++) {
        struct vcomplex a = load(points, at), b = load(points, at + VECTOR_LANES);
        VECTOR_UNROLL
        for (int depth = 0; depth <= PASSES_IN_LANES; depth++) {
            if (depth) zip(&a.real, &b.real), zip(&a.imaginary, &b.imaginary);
            butterfly(&a, &b, roots_under(roots, node, 1 << depth), false);
        }
        put(points, at, a), put(points, at + VECTOR_LANES, b);
    }
}

static void join_all(struct complex_row points, int size, struct complex_row roots, int node) {
    node *= size / PAIR;
    for (int at = 0, own = node; at < size; at += PAIR, own++) {
        struct vcomplex a = load(points, at), b = load(points, at + VECTOR_LANES);
        VECTOR_UNROLL
        for (int depth = PASSES_IN_LANES; depth >= 0; depth--) {
            butterfly(&a, &b, roots_under(roots, own, 1 << depth), true);
            if (depth) unzip(&a.real, &b.real), unzip(&a.imaginary, &b.imaginary);
        }
        put(points, at, a), put(points, at + VECTOR_LANES, b);
    }
    for (int length = 2 * PAIR; length <= size; length *= 2) {
        node /= 2;
        for (int at = 0, own = node; at < size; at += length, own++)
            pass(complex_row_from(points, at), length / 2, length / 2, roots, own, true);
    }
}

static void store(struct complex_row bins, int size, float *table, int slots, int slot) {
    for (int at = 0; at < size; at += VECTOR_LANES) {
        float *to = table + 2 * at * slots + PAIR * slot;
        put((struct complex_row){to, to + VECTOR_LANES}, 0, load(bins, at));
    }
}

VECTOR_INLINE void add_products(vfloat sums[4], const float *a, const float *b, int count) {
    for (const float *end = a + PAIR * count; a < end; a += PAIR, b += PAIR) {
        vfloat real = vector_load(a), imaginary = vector_load(a + VECTOR_LANES);
        vfloat other_real = vector_load(b), other_imaginary = vector_load(b + VECTOR_LANES);
        sums[0] += real * other_real, sums[1] += imaginary * other_imaginary;
        sums[2] += real * other_imaginary, sums[3] += imaginary * other_real;
    }
}

static void multiply(struct complex_row bins, int size, const float *a, const float *b, int slots,
                     int first) {
    for (int at = 0; at < size; at += VECTOR_LANES, a += PAIR * slots, b += PAIR * slots) {
        vfloat sums[4] = {{0}};
        add_products(sums, a, b + PAIR * first, slots - first);
        add_products(sums, a + PAIR * (slots - first), b, first);
        put(bins, at, (struct vcomplex){sums[0] - sums[1], sums[2] + sums[3]});
    }
}

SIMD_DEFINE(spectrum_kernels) = {.split = split,
                                 .join = join,
                                 .split_all = split_all,
                                 .join_all = join_all,
                                 .store = store,
                                 .multiply = multiply};
