/* One chunk of the feedback delay network. The delays and the matrices run along time. The filters
 * in the loop are recursive in time, so they run across the lines. */
#include "dsp/fdn.h"

#include "dsp/kernels/shuffle.h"

enum { LANES = VECTOR_LANES, LAST_CORNER = SHELVES_CORNERS - 1, TILE = 4 };

typedef float chunks[FDN_LINES][FDN_CHUNK];

VECTOR_INLINE void copy_chunk(const float *from, float *to) {
    VECTOR_UNROLL
    for (int t = 0; t < FDN_CHUNK; t += LANES) vector_store(to + t, vector_load(from + t));
}

VECTOR_INLINE const float *read_chunk(const struct delay_line *line, int age, float *spare) {
    const float *in_place = delay_line_peek(line, age, FDN_CHUNK);
    if (!in_place) delay_line_read(line, age, spare, FDN_CHUNK);
    return in_place ? in_place : spare;
}

VECTOR_INLINE void write_chunk(struct delay_line *line, const float *samples) {
    float *in_place = delay_line_reserve(line, FDN_CHUNK);
    if (in_place)
        copy_chunk(samples, in_place);
    else
        delay_line_write(line, samples, FDN_CHUNK);
}

VECTOR_INLINE void add_chunk(struct delay_line *line, int age, const float *samples) {
    float *in_place = delay_line_peek(line, age, FDN_CHUNK);
    if (!in_place) {
        delay_line_add(line, age, samples, FDN_CHUNK);
        return;
    }
    VECTOR_UNROLL
    for (int t = 0; t < FDN_CHUNK; t += LANES)
        vector_store(in_place + t, vector_load(in_place + t) + vector_load(samples + t));
}

/* Two Hadamard matrices: one mixes the lines, and the other spreads them over the outputs, where
 * one line alone would flutter at its own length. */
enum matrix { MIX, SPREAD };

VECTOR_INLINE void transform_four(enum matrix matrix, vfloat *v, int stride) {
    vfloat *a = v, *b = a + stride, *c = b + stride, *d = c + stride;
    vfloat sum = *a + *b, difference = *a - *b, other_sum = *c + *d, other_difference = *c - *d;
    if (matrix == MIX) {
        *a = other_sum - difference, *b = other_sum + difference;
        *c = sum - other_difference, *d = sum + other_difference;
    } else {
        *a = difference - other_difference, *b = difference + other_difference;
        *c = sum - other_sum, *d = sum + other_sum;
    }
}

/* The transform loses no energy once it is scaled by this. */
#define MATRIX_GAIN 0.25f

VECTOR_INLINE void transform(enum matrix matrix, vfloat lines[FDN_LINES]) {
    VECTOR_UNROLL
    for (int i = 0; i < FDN_LINES; i += 4) transform_four(matrix, lines + i, 1);
    VECTOR_UNROLL
    for (int i = 0; i < 4; i++) transform_four(matrix, lines + i, 4);
}

/* shelves_low_pass(), arranged so that each frame waits for one operation of the frame before. */
#define SHELF_NEXT(state, coefficient, input)                                                      \
    (2 * (coefficient) * (input) + (1 - 2 * (coefficient)) * (state))

VECTOR_INLINE void shape_input(struct fdn *fdn, int first_corner, const float *input,
                               float *shaped) {
    float states[SHELVES_CORNERS];
    memcpy(states, fdn->input_states, sizeof states);
    for (int t = 0; t < FDN_CHUNK; t++) {
        float sum = input[t] * fdn->tuning.input[SHELVES_CORNERS];
        VECTOR_UNROLL
        for (int k = first_corner; k < SHELVES_CORNERS; k++) {
            float next = SHELF_NEXT(states[k], fdn->shelves.coefficients[k], input[t]);
            sum += fdn->tuning.input[k] / 2 * (states[k] + next);
            states[k] = next;
        }
        shaped[t] = sum;
    }
    memcpy(fdn->input_states, states, sizeof states);
}

static void inject(struct fdn *fdn, const float *input) {
    _Alignas(SIMD_ALIGNMENT) chunks mixed;
    if (fdn->first_corner == LAST_CORNER)
        shape_input(fdn, LAST_CORNER, input, mixed[0]);
    else
        shape_input(fdn, 0, input, mixed[0]);
    write_chunk(&fdn->taps, mixed[0]);

    const float *taps[FDN_LINES];
    for (int i = 0; i < FDN_LINES; i++)
        taps[i] = read_chunk(&fdn->taps, fdn->tap_ages[i], mixed[i]);
    for (int t = 0; t < FDN_CHUNK; t += LANES) {
        vfloat lines[FDN_LINES];
        VECTOR_UNROLL
        for (int i = 0; i < FDN_LINES; i++) lines[i] = vector_load(taps[i] + t);
        transform(MIX, lines);
        VECTOR_UNROLL
        for (int i = 0; i < FDN_LINES; i++)
            vector_store(mixed[i] + t, lines[i] * (MATRIX_GAIN * fdn->tuning.injection[i]));
    }
    for (int i = 0; i < FDN_LINES; i++) add_chunk(&fdn->lines[i], fdn->injection_ages[i], mixed[i]);
}

/* Moves a rotation on by a chunk, and gives the change of its cosine and sine. */
VECTOR_INLINE void turn(struct fdn_rotation *rotation, float *cosine_change, float *sine_change) {
    float cosine = rotation->cosine * rotation->step_cosine - rotation->sine * rotation->step_sine;
    float sine = rotation->sine * rotation->step_cosine + rotation->cosine * rotation->step_sine;
    *cosine_change = cosine - rotation->cosine, *sine_change = sine - rotation->sine;
    float back_to_unit = (3 - cosine * cosine - sine * sine) / 2;
    rotation->cosine = cosine * back_to_unit, rotation->sine = sine * back_to_unit;
}

/* Takes what leaves the lines through the rotations and the matrices. */
static void mix_lines(struct fdn *fdn, chunks fed_back, chunks outputs) {
    enum { PAIRS = FDN_LINES / 2 };
    const float *ends[FDN_LINES];
    for (int i = 0; i < FDN_LINES; i++)
        ends[i] = read_chunk(&fdn->lines[i], fdn->lines[i].length, fed_back[i]);
    struct fdn_rotation from[PAIRS];
    float cosine_changes[PAIRS], sine_changes[PAIRS];
    memcpy(from, fdn->rotations, sizeof from);
    for (int i = 0; i < PAIRS; i++) turn(&fdn->rotations[i], &cosine_changes[i], &sine_changes[i]);

    for (int t = 0; t < FDN_CHUNK; t += LANES) {
        vfloat lines[FDN_LINES], share = (vector_ramp() + (float)t) / FDN_CHUNK;
        VECTOR_UNROLL
        for (int i = 0; i < PAIRS; i++) {
            vfloat a = vector_load(ends[i] + t) * MATRIX_GAIN;
            vfloat b = vector_load(ends[FDN_LINES - 1 - i] + t) * MATRIX_GAIN;
            vfloat cosine = from[i].cosine + cosine_changes[i] * share;
            vfloat sine = from[i].sine + sine_changes[i] * share;
            lines[i] = cosine * a - sine * b;
            lines[FDN_LINES - 1 - i] = sine * a + cosine * b;
        }
        transform(MIX, lines);
        VECTOR_UNROLL
        for (int i = 0; i < FDN_LINES; i++) vector_store(fed_back[i] + t, lines[i]);
        transform(SPREAD, lines);
        VECTOR_UNROLL
        for (int i = 0; i < FDN_LINES; i++) vector_store(outputs[i] + t, lines[i] * MATRIX_GAIN);
    }
}

/* Filters a vector's worth of the lines in place, from line `first`. */
VECTOR_INLINE void filter_lines(struct fdn *fdn, int first_corner, int first, chunks lines) {
    float *rows[LANES];
    VECTOR_UNROLL
    for (int i = 0; i < LANES; i++) rows[i] = lines[first + i];
    vfloat states[SHELVES_CORNERS], weights[SHELVES_CORNERS];
    vfloat direct = vector_load(fdn->tuning.loop[SHELVES_CORNERS] + first);
    float coefficients[SHELVES_CORNERS];
    VECTOR_UNROLL
    for (int k = first_corner; k < SHELVES_CORNERS; k++) {
        states[k] = vector_load(fdn->loop_states[k] + first);
        weights[k] = vector_load(fdn->tuning.loop[k] + first) / 2;
        coefficients[k] = fdn->shelves.coefficients[k];
    }
    for (int t = 0; t < FDN_CHUNK; t += TILE) {
        vfloat tile[TILE];
        vector_load_columns((const float *const *)rows, t, tile);
        VECTOR_UNROLL
        for (int i = 0; i < TILE; i++) {
            vfloat sum = tile[i] * direct;
            VECTOR_UNROLL
            for (int k = first_corner; k < SHELVES_CORNERS; k++) {
                vfloat next = SHELF_NEXT(states[k], coefficients[k], tile[i]);
                sum += weights[k] * (states[k] + next);
                states[k] = next;
            }
            tile[i] = sum;
        }
        vector_store_columns(rows, t, tile);
    }
    VECTOR_UNROLL
    for (int k = first_corner; k < SHELVES_CORNERS; k++)
        vector_store(fdn->loop_states[k] + first, states[k]);
}

static void process(struct fdn *fdn, const float input[FDN_CHUNK], chunks outputs) {
    _Alignas(SIMD_ALIGNMENT) chunks fed_back;
    inject(fdn, input);
    mix_lines(fdn, fed_back, outputs);
    for (int first = 0; first < FDN_LINES; first += LANES) {
        if (fdn->first_corner == LAST_CORNER)
            filter_lines(fdn, LAST_CORNER, first, fed_back);
        else
            filter_lines(fdn, 0, first, fed_back);
    }
    for (int i = 0; i < FDN_LINES; i++) write_chunk(&fdn->lines[i], fed_back[i]);
}

SIMD_DEFINE(fdn_kernels) = {.process = process};
