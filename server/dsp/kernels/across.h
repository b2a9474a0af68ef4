/* Sums and maxima across the lanes of one vector. Each leaves its result in every lane. */
#pragma once

#include "dsp/kernels/vector.h"

#define PICK_ACROSS_1(lane) (((lane) ^ 1) % VECTOR_LANES)
#define PICK_ACROSS_2(lane) (((lane) ^ 2) % VECTOR_LANES)
#define PICK_ACROSS_4(lane) (((lane) ^ 4) % VECTOR_LANES)
#define PICK_ACROSS_8(lane) (((lane) ^ 8) % VECTOR_LANES)

VECTOR_INLINE vfloat vector_sum_across(vfloat v) {
    if (VECTOR_LANES > 8) v += VECTOR_SHUFFLE(v, v, PICK_ACROSS_8);
    if (VECTOR_LANES > 4) v += VECTOR_SHUFFLE(v, v, PICK_ACROSS_4);
    if (VECTOR_LANES > 2) v += VECTOR_SHUFFLE(v, v, PICK_ACROSS_2);
    if (VECTOR_LANES > 1) v += VECTOR_SHUFFLE(v, v, PICK_ACROSS_1);
    return v;
}

VECTOR_INLINE vfloat vector_max_across(vfloat v) {
    if (VECTOR_LANES > 8) v = vector_max(v, VECTOR_SHUFFLE(v, v, PICK_ACROSS_8));
    if (VECTOR_LANES > 4) v = vector_max(v, VECTOR_SHUFFLE(v, v, PICK_ACROSS_4));
    if (VECTOR_LANES > 2) v = vector_max(v, VECTOR_SHUFFLE(v, v, PICK_ACROSS_2));
    if (VECTOR_LANES > 1) v = vector_max(v, VECTOR_SHUFFLE(v, v, PICK_ACROSS_1));
    return v;
}
