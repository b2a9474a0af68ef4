/* Directions for rays. */
#pragma once

#include <stdint.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/vec3.h"

/* The directions of any run of indices are spread evenly over the sphere: the R2 sequence, whose
 * steps are the reciprocals of the plastic number and of its square, in fixed point. */
static inline vec3 direction_spread(uint32_t index) {
    float height = (float)(index * 3242174889u + 0x6a09e667u) * 0x1p-31f - 1;
    float angle = (float)(index * 2447445414u + 0x3c6ef372u) * 0x1p-31f * PI_F;
    float radius = sqrtf(MAX(1 - height * height, 0));
    return (vec3){radius * cosf(angle), height, radius * sinf(angle)};
}

static inline vec3 direction_mirrored(vec3 direction, vec3 normal) {
    return vec3_add_scaled(direction, normal, -2 * vec3_dot(direction, normal));
}

/* By Lambert's law, given a direction that is as likely as any other. */
static inline vec3 direction_off(vec3 normal, vec3 any) {
    return vec3_unit(vec3_add_scaled(any, normal, 1.0001f));
}

/* By Lambert's law: toward a random point of the unit sphere that rests on the surface. */
static inline vec3 direction_scattered(struct random *random, vec3 normal) {
    float a, b, square;
    do {
        a = random_between(random, -1, 1), b = random_between(random, -1, 1);
        square = a * a + b * b;
    } while (square >= 1);
    float scale = 2 * sqrtf(1 - square);
    return direction_off(normal, (vec3){a * scale, b * scale, 1 - 2 * square});
}
