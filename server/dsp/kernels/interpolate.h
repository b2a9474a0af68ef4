/* Cubic interpolation at evenly spaced positions, written out or added to targets. */
#pragma once

#include "dsp/blend.h"
#include "dsp/kernels/fetch.h"
#include "dsp/resample_filters.h"

enum { FUSED_TARGETS = 3 };

/* `phase` is the way from taps[1] to taps[2], as -2^31 to 2^31. */

/* Lagrange's cubic, which passes through the frames. */
VECTOR_INLINE vfloat plain_cubic(const vfloat taps[4], vfloat phase) {
    vfloat first = taps[2] - taps[1];
    vfloat second = (taps[0] - taps[1]) + first;
    vfloat third = (taps[3] - taps[0]) - 3 * first;
    vfloat half = vector_splat(0.5f);
    VECTOR_IN_REGISTER(half); /* the loop has no register to spare for -0.5 */
    vfloat way = phase * 0x1p-32f + half;
    second += third * (way * (1 / 3.0f) + 1 / 3.0f);
    first += second * (way * half - half);
    return taps[1] + first * way;
}

/* A cubic that gives up flatness, which the band's filter restores, for far weaker images. */
VECTOR_INLINE vfloat smooth_cubic(const vfloat taps[4], vfloat phase, const vfloat shape[4]) {
    vfloat even = taps[2] + taps[1], odd = taps[2] - taps[1];
    vfloat bend = (taps[3] + taps[0]) - even, twist = (taps[3] - taps[0]) - 3 * odd;
    vfloat z = phase * 0x1p-31f, square = z * z;
    even += bend * (shape[0] + shape[1] * square);
    odd += twist * (shape[2] + shape[3] * square);
    return even + odd * z;
}

VECTOR_INLINE vfloat cubic(bool smooth, const vfloat taps[4], vint phases, const vfloat shape[4]) {
    vfloat phase = vector_from_int(phases);
    return smooth ? smooth_cubic(taps, phase, shape) : plain_cubic(taps, phase);
}

/* Where the results go. With no targets, they are written to outs[0]. */
struct sink {
    float *outs[FUSED_TARGETS];
    vfloat gains[FUSED_TARGETS], slopes[FUSED_TARGETS];
};

VECTOR_INLINE struct sink sink_start(const struct blend_target *targets, int count) {
    struct sink sink = {.outs = {targets[0].out}};
    VECTOR_UNROLL
    for (int t = 0; t < count; t++) {
        sink.outs[t] = targets[t].out;
        sink.gains[t] = targets[t].gain + targets[t].slope * vector_ramp();
        sink.slopes[t] = vector_splat(targets[t].slope * VECTOR_LANES);
    }
    return sink;
}

VECTOR_INLINE void sink_put(struct sink *sink, int count, long frame, vfloat value) {
    if (!count) vector_store(sink->outs[0] + frame, value);
    VECTOR_UNROLL
    for (int t = 0; t < count; t++) {
        float *out = sink->outs[t] + frame;
        vector_store(out, vector_load(out) + value * sink->gains[t]);
        sink->gains[t] += sink->slopes[t];
    }
}

VECTOR_INLINE void load_shape(vfloat shape[4]) {
    VECTOR_UNROLL
    for (int k = 0; k < 4; k++) shape[k] = vector_splat(resample_cubic_shape[k]);
}

/* Memory to bring into the cache along the way, `stride` bytes for each vector of output. */
struct warming {
    uintptr_t address, stride;
};

/* A pass under way. Each vector's taps are fetched a turn early, which keeps the wait for them out
 * of the CPU's scheduler. */
struct pass {
    struct cursor cursor;
    struct sink sink;
    struct warming warming;
    vfloat shape[4], taps[4];
};

VECTOR_INLINE void pass_turn(struct pass *pass, bool smooth, enum fetch fetch, int target_count,
                             long frame) {
    vfloat value = cubic(smooth, pass->taps, pass->cursor.phases, pass->shape);
    cursor_advance(&pass->cursor);
    cursor_fetch(&pass->cursor, fetch, pass->taps);
    sink_put(&pass->sink, target_count, frame, value);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside any object */
    __builtin_prefetch((const void *)pass->warming.address);
    pass->warming.address += pass->warming.stride;
}

/* One or more whole vectors. */
VECTOR_INLINE void interpolate_vectors(struct course course, bool smooth, enum fetch fetch,
                                       struct warming warming, long frames,
                                       const struct blend_target *targets, int target_count) {
    struct pass pass = {.cursor = cursor_start(course, fetch),
                        .sink = sink_start(targets, target_count),
                        .warming = warming};
    load_shape(pass.shape);
    cursor_fetch(&pass.cursor, fetch, pass.taps);
    long frame = 0, last = frames - VECTOR_LANES;
    if (fetch != FETCH_ROWS) { /* only these turns are short enough to gain by unrolling */
#pragma GCC unroll 2
        for (; frame < last; frame += VECTOR_LANES)
            pass_turn(&pass, smooth, fetch, target_count, frame);
    }
    for (; frame < last; frame += VECTOR_LANES)
        pass_turn(&pass, smooth, fetch, target_count, frame);
    sink_put(&pass.sink, target_count, last,
             cubic(smooth, pass.taps, pass.cursor.phases, pass.shape));
}

/* Frames `first` to `end`, which are less than a vector. */
static void interpolate_rest(const struct course *course, bool smooth, int first, int end,
                             const struct blend_target *targets, int target_count) {
    struct cursor cursor = cursor_start(*course, FETCH_ROWS);
    vfloat shape[4], taps[4];
    load_shape(shape);
    fetch_rows(&cursor.course, end - first, taps);
    vfloat value = cubic(smooth, taps, cursor.phases, shape);
    if (!target_count) vector_store_part(targets->out + first, value, end - first);
    for (const struct blend_target *to = targets; to < targets + target_count; to++)
        for (int frame = first; frame < end; frame++)
            to->out[frame] += value[frame - first] * (to->gain + to->slope * (float)frame);
}

VECTOR_INLINE void interpolate(struct course course, bool smooth, struct warming warming,
                               int frames, const struct blend_target *targets, int target_count) {
    int whole = frames & -VECTOR_LANES;
    if (whole < frames) {
        struct course rest = {course.frames, course.position + course.step * whole, course.step};
        interpolate_rest(&rest, smooth, whole, frames, targets, target_count);
    }
    if (!whole) return;
    enum fetch fetch = fetch_for(course.step);
    if (fetch == FETCH_SLIP)
        interpolate_vectors(course, smooth, FETCH_SLIP, warming, whole, targets, target_count);
    else if (fetch == FETCH_WINDOW)
        interpolate_vectors(course, smooth, FETCH_WINDOW, warming, whole, targets, target_count);
    else if (fetch == FETCH_HALVES)
        interpolate_vectors(course, smooth, FETCH_HALVES, warming, whole, targets, target_count);
    else
        interpolate_vectors(course, smooth, FETCH_ROWS, warming, whole, targets, target_count);
}
