/* How loud a source is in each direction. */
#pragma once

#include "base/numbers.h"
#include "base/vec3.h"

struct cone {
    vec3 direction;     /* of length 1, or 0 if it is as loud all round */
    float inner, outer; /* full apertures, in degrees */
    float outer_gain;
    float mean; /* the root of its mean square over all directions */
};

/* `cosine` is that of the angle from its direction. */
static inline float cone_gain_at(const struct cone *cone, float cosine) {
    float aperture = acosf(clampf(cosine, -1, 1)) * (360 / PI_F);
    float outward = (aperture - cone->inner) / MAX(cone->outer - cone->inner, 1e-3f);
    return lerpf(1, cone->outer_gain, clampf(outward, 0, 1));
}

static inline float cone_gain(const struct cone *cone, vec3 source, vec3 toward) {
    if (vec3_dot(cone->direction, cone->direction) == 0) return 1;
    return cone_gain_at(cone, vec3_dot(cone->direction, vec3_unit(vec3_sub(toward, source))));
}

static inline struct cone cone_make(vec3 direction, float inner, float outer, float outer_gain) {
    enum { RINGS = 32 };
    struct cone cone = {vec3_unit(direction), inner, outer, outer_gain, 0};
    if (inner >= 360 || vec3_length(cone.direction) == 0) return (struct cone){.mean = 1};
    for (int ring = 0; ring < RINGS; ring++) {
        float gain = cone_gain_at(&cone, 1 - (2 * ring + 1.0f) / RINGS);
        cone.mean += gain * gain / RINGS;
    }
    cone.mean = sqrtf(cone.mean);
    return cone;
}
