/* The stages of one voice's EQ run side by side, each two samples behind the one before, so the
 * chain costs what one stage does. It is filled and drained in each call, and delays nothing. */
#include "dsp/octave_eq.h"

/* There is no work for more lanes than stages. */
#if VECTOR_LANES > 8
#undef VECTOR_LANES
#define VECTOR_LANES 8
#endif
#include "dsp/kernels/vector.h"

/* With a skew of one, each step would wait for the last one's outputs to cross the lanes. */
enum { SKEW = 2, LAG = SKEW * (VECTOR_LANES - 1) };

struct stages {
    vfloat first, second;
    vfloat passed[SKEW]; /* each stage's outputs, moved on a lane; the oldest first */
    vfloat weights[3], slopes[3];
    vfloat first_loses, coupling, second_takes;
};

#define ROTATE(lane) (((lane) + VECTOR_LANES - 1) % VECTOR_LANES)
#define FIRST_OF_OTHER(lane) ((lane) ? (lane) : VECTOR_LANES)

/* Returns the last stage's output. */
VECTOR_INLINE float step(struct stages *s, float sample) {
    vfloat input = VECTOR_SHUFFLE(s->passed[0], vector_splat(sample), FIRST_OF_OTHER);
    vfloat first = s->first, second = s->second;
    vfloat output = s->weights[0] * input + (s->weights[1] * first + s->weights[2] * second);
    /* Grouped so that each state is two operations from the last. */
    vfloat ahead = input - second;
    s->first = (first - s->first_loses * first) + s->coupling * ahead;
    s->second = (second + s->coupling * first) + s->second_takes * ahead;
    s->passed[0] = s->passed[1];
    s->passed[1] = VECTOR_SHUFFLE(output, output, ROTATE);
    VECTOR_UNROLL
    for (int i = 0; i < 3; i++) s->weights[i] += s->slopes[i];
    return s->passed[1][0];
}

VECTOR_INLINE float step_some(struct stages *s, float sample, vint running) {
    vfloat first = s->first, second = s->second;
    float output = step(s, sample);
    s->first = vector_select(running, s->first, first);
    s->second = vector_select(running, s->second, second);
    return output;
}

static void run(struct octave_eq_state *state, const struct octave_eq_mix *from,
                const struct octave_eq_mix *to, float *samples, int frames) {
    vfloat behind = (float)SKEW * vector_ramp();
    for (int stage = 0; stage < OCTAVE_EQ_STAGES; stage += VECTOR_LANES) {
        struct stages s = {.first = vector_load(state->first + stage),
                           .second = vector_load(state->second + stage),
                           .first_loses = 2 - 2 * vector_load(to->a1 + stage),

                           .coupling = 2 * vector_load(to->a2 + stage),
                           .second_takes = 2 * vector_load(to->a3 + stage)};
        VECTOR_UNROLL
        for (int i = 0; i < 3; i++) {
            vfloat start = vector_load(from->weights[i] + stage);
            s.slopes[i] = (vector_load(to->weights[i] + stage) - start) / (float)frames;
            s.weights[i] = start - s.slopes[i] * behind;
        }
        for (int i = 0; i < LAG; i++) step_some(&s, samples[i], behind <= (float)i);
        for (int i = LAG; i < frames; i++) samples[i - LAG] = step(&s, samples[i]);
        for (int i = 0; i < LAG; i++)
            samples[frames - LAG + i] = step_some(&s, 0, behind > (float)i);
        vector_store(state->first + stage, s.first);
        vector_store(state->second + stage, s.second);
    }
}

SIMD_DEFINE(octave_eq_kernels) = {.run = run};
