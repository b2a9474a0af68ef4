#include "dsp/swept_delay.h"

#include "dsp/dynamics.h"
#include "dsp/kernels/across.h"
#include "dsp/kernels/elementary.h"

/* The Catmull-Rom curve at `t` of the way from b to c, for floats and vectors alike. */
#define CUBIC(a, b, c, d, t)                                                                       \
    ((b) + 0.5f * (t) *                                                                            \
               ((c) - (a) +                                                                        \
                (t) * (2 * (a)-5 * (b) + 4 * (c) - (d) + (t) * (3 * ((b) - (c)) + (d) - (a)))))

/* For lanes whose whole delays are `least` or one more. */
VECTOR_INLINE vfloat read_together(const struct swept_delay *delay, vint whole, int least,
                                   vfloat fraction) {
    const float *oldest = delay->line + ((delay->position - least - 3) & (delay->length - 1));
    vfloat near[4];
    VECTOR_UNROLL
    for (int i = 0; i < 4; i++)
        near[i] =
            vector_select(whole > least, vector_load(oldest + 3 - i), vector_load(oldest + 4 - i));
    return CUBIC(near[0], near[1], near[2], near[3], fraction);
}

/* For a delay that moves fast, or is so short that a lane reads what the one before wrote. */
static vfloat read_in_turn(const struct swept_delay *delay, vint whole, vfloat fraction, vfloat in,
                           vfloat feedback) {
    int mask = delay->length - 1;
    float *line = delay->line, delayed[VECTOR_LANES];
    for (int lane = 0; lane < VECTOR_LANES; lane++) {
        int now = delay->position + lane, at = now - whole[lane];
        delayed[lane] = CUBIC(line[(at + 1) & mask], line[at & mask], line[(at - 1) & mask],
                              line[(at - 2) & mask], fraction[lane]);
        line[now] = in[lane] + feedback[lane] * delayed[lane];
    }
    return vector_load(delayed);
}

static float run(struct swept_delay *given, const float *delays, struct gain_span feedback,
                 struct gain_span wet, float *signal, int frames) {
    struct swept_delay delay = *given;
    vfloat peak = {0};
    float each = 1 / (float)frames;
    for (int frame = 0; frame < frames; frame += VECTOR_LANES) {
        const float *ends = delays + frame / SWEPT_DELAY_STEP;
        vfloat length = ends[0] + (ends[1] - ends[0]) / SWEPT_DELAY_STEP *
                                      (vector_ramp() + (float)(frame % SWEPT_DELAY_STEP));
        vint whole = vector_to_int(length);
        vfloat fraction = length - vector_from_int(whole), in = vector_load(signal + frame);
        vfloat share = (vector_ramp() + (float)frame) * each;
        vfloat fed = feedback.from + (feedback.to - feedback.from) * share;
        int first = whole[0], last = whole[VECTOR_LANES - 1], least = MIN(first, last);
        vfloat delayed = least > VECTOR_LANES && MAX(first, last) - least <= 1
                             ? read_together(&delay, whole, least, fraction)
                             : read_in_turn(&delay, whole, fraction, in, fed);
        vfloat kept = vector_clamp(in + fed * delayed, -DYNAMICS_BOUND, DYNAMICS_BOUND);
        vector_store(delay.line + delay.position, kept);
        if (delay.position < SWEPT_DELAY_GUARD)
            vector_store(delay.line + delay.length + delay.position, kept);
        delay.position = (delay.position + VECTOR_LANES) & (delay.length - 1);
        peak = vector_max(vector_abs(kept), peak);
        vector_store(signal + frame,
                     in + (wet.from + (wet.to - wet.from) * share) * (delayed - in));
    }
    given->position = delay.position;
    return vector_max_across(peak)[0];
}

SIMD_DEFINE(swept_delay_kernels) = {.run = run};
