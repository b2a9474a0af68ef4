/* The stages of one voice's EQ run side by side, each a few frames behind the one before, so the
 * chain costs what one stage does. It is filled and drained in each call, and delays nothing.
 *
 * A step takes two frames, which halves the waiting of each state for the last. */
#include "dsp/octave_eq.h"

/* There is no work for more lanes than stages. */
#if VECTOR_LANES > 8
#undef VECTOR_LANES
#define VECTOR_LANES 8
#endif
#include "dsp/kernels/vector.h"

/* The skew is as many steps as an output takes to be worked out and to cross the lanes. */
enum { STRIDE = 2, SKEW = (VECTOR_LANES < 8 ? 2 : 3) * STRIDE, LAG = SKEW * (VECTOR_LANES - 1) };

/* What a step starts from: its two inputs and the two states. */
enum { EARLIER, LATER, FIRST, SECOND, TERMS };

/* In one frame, with ahead = input - second:
 *     first += coupling * ahead - loses * first        second += coupling * first + takes * ahead
 */
struct filter {
    vfloat loses, coupling, takes;
};

/* Of each term, in the two outputs. The earlier output has none of the later input. */
struct weights {
    vfloat earlier[TERMS], later[TERMS];
};

struct stages {
    vfloat first, second;
    vfloat passed[SKEW]; /* each stage's outputs, moved on a lane; the oldest first */
    vfloat to_first[TERMS], to_second[TERMS];
    struct weights weights, slopes;
};

VECTOR_INLINE void set_filter(struct stages *s, struct filter f) {
    vfloat squared = f.coupling * f.coupling;
    s->to_first[EARLIER] = f.coupling * (1 - f.loses - f.takes);
    s->to_first[LATER] = f.coupling;
    s->to_first[FIRST] = f.loses * (f.loses - 2) - squared;
    s->to_first[SECOND] = -(s->to_first[EARLIER] + f.coupling);
    s->to_second[EARLIER] = f.takes * (1 - f.takes) + squared;
    s->to_second[LATER] = f.takes;
    s->to_second[FIRST] = -s->to_first[SECOND];
    s->to_second[SECOND] = -(s->to_second[EARLIER] + f.takes);
}

/* From the weights of struct octave_eq_mix at each of the two frames. */
VECTOR_INLINE struct weights weigh(struct filter f, const vfloat earlier[3],
                                   const vfloat later[3]) {
    vfloat of_ahead = later[1] * f.coupling + later[2] * f.takes;
    return (struct weights){
        .earlier = {[EARLIER] = earlier[0], [FIRST] = earlier[1], [SECOND] = earlier[2]},
        .later = {[EARLIER] = of_ahead,
                  [LATER] = later[0],
                  [FIRST] = later[1] * (1 - f.loses) + later[2] * f.coupling,
                  [SECOND] = later[2] - of_ahead}};
}

#define ROTATE(lane) (((lane) + VECTOR_LANES - 1) % VECTOR_LANES)
#define FIRST_OF_OTHER(lane) ((lane) ? (lane) : VECTOR_LANES)

VECTOR_INLINE vfloat with_sample(vfloat passed, float sample) {
    vfloat spread = vector_splat(sample);
    VECTOR_IN_REGISTER(spread); /* one blend, and not two insertions */
    return VECTOR_SHUFFLE(passed, spread, FIRST_OF_OTHER);
}

/* `out` gets the last stage's outputs. */
VECTOR_INLINE void step(struct stages *s, const float in[STRIDE], float out[STRIDE]) {
    vfloat earlier = with_sample(s->passed[0], in[0]), later = with_sample(s->passed[1], in[1]);
    vfloat first = s->first, second = s->second;
    const vfloat *a = s->weights.earlier, *b = s->weights.later;
    vfloat outputs[STRIDE] = {a[FIRST] * first + a[SECOND] * second + a[EARLIER] * earlier,
                              b[FIRST] * first + b[SECOND] * second + b[EARLIER] * earlier +
                                  b[LATER] * later};
    /* Grouped so that each state is a product and a sum from the last. */
    a = s->to_first, b = s->to_second;
    s->first =
        (first + a[FIRST] * first) + (a[EARLIER] * earlier + a[LATER] * later + a[SECOND] * second);
    s->second = (second + b[FIRST] * first) +
                (b[EARLIER] * earlier + b[LATER] * later + b[SECOND] * second);
    VECTOR_UNROLL
    for (int i = 0; i < SKEW - STRIDE; i++) s->passed[i] = s->passed[STRIDE + i];
    VECTOR_UNROLL
    for (int i = 0; i < STRIDE; i++) {
        s->passed[SKEW - STRIDE + i] = VECTOR_SHUFFLE(outputs[i], outputs[i], ROTATE);
        out[i] = s->passed[SKEW - STRIDE + i][0];
    }
    VECTOR_UNROLL
    for (int i = 0; i < TERMS; i++) {
        if (i != LATER) s->weights.earlier[i] += s->slopes.earlier[i];
        s->weights.later[i] += s->slopes.later[i];
    }
}

/* While the chain fills or drains, the stages that are outside the block keep their states. */
VECTOR_INLINE void step_at_edge(struct stages *s, float *samples, int frames, int frame) {
    static const float silence[STRIDE];
    float unused[STRIDE];
    vfloat first = s->first, second = s->second, reached = (float)frame - SKEW * vector_ramp();
    step(s, frame < frames ? samples + frame : silence,
         frame < LAG ? unused : samples + frame - LAG);
    vint running = (reached >= 0) & (reached < (float)frames);
    s->first = vector_select(running, s->first, first);
    s->second = vector_select(running, s->second, second);
}

static void run(struct octave_eq_state *state, const struct octave_eq_mix *from,
                const struct octave_eq_mix *to, float *samples, int frames) {
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage += VECTOR_LANES) {
        struct filter filter = {.loses = 2 - 2 * vector_load(to->a1 + stage),
                                .coupling = 2 * vector_load(to->a2 + stage),
                                .takes = 2 * vector_load(to->a3 + stage)};
        vfloat earlier[3], later[3], slopes[3];
        VECTOR_UNROLL
        for (int i = 0; i < 3; i++) {
            vfloat start = vector_load(from->weights[i] + stage);
            vfloat slope = (vector_load(to->weights[i] + stage) - start) / (float)frames;
            earlier[i] = start - slope * SKEW * vector_ramp();
            later[i] = earlier[i] + slope;
            slopes[i] = slope * STRIDE;
        }
        struct stages s = {.first = vector_load(state->first + stage),
                           .second = vector_load(state->second + stage),
                           .weights = weigh(filter, earlier, later),
                           .slopes = weigh(filter, slopes, slopes)};
        set_filter(&s, filter);
        int frame = 0;
        for (; frame < LAG; frame += STRIDE) step_at_edge(&s, samples, frames, frame);
        for (; frame < frames; frame += STRIDE) step(&s, samples + frame, samples + frame - LAG);
        for (; frame < frames + LAG; frame += STRIDE) step_at_edge(&s, samples, frames, frame);
        vector_store(state->first + stage, s.first);
        vector_store(state->second + stage, s.second);
    }
}

SIMD_DEFINE(octave_eq_kernels) = {.run = run};
