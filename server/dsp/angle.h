/* An arctangent for once a voice and block, several times faster than the C library's. */
#pragma once

#include "base/numbers.h"

/* atan2f(y, x) within 0.01 degrees; 0 at the origin. */
static inline float angle_of(float y, float x) {
    float across = fabsf(y), along = fabsf(x);
    float ratio = MIN(across, along) / (MAX(across, along) + 1e-30f), square = ratio * ratio;
    float angle =
        ratio * (0.9992150f + square * (-0.3211819f + square * (0.1462766f - square * 0.0389929f)));
    /* Mirrored into its octant with no branch, as voices lie all round. The sum turns -0 into 0. */
    angle = PI_F / 4 - copysignf(PI_F / 4 - angle, along - across);
    return copysignf(PI_F / 2 - copysignf(PI_F / 2 - angle, x + 0.0f), y);
}
