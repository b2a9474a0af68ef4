/* Chorus, flanger and vibrato: each channel is mixed with a copy whose delay swings slowly. */
#include <stdlib.h>

#include "dsp/peak.h"
#include "dsp/swept_delay.h"
#include "mix/effects/table.h"

/* The schema's longest delay, at the full depth. */
#define LONGEST_SECONDS 0.1f

/* Frames of delay in a frame. Any faster, and a new delay would be reached with a chirp. */
#define FASTEST_SWEEP 0.5f

enum { DELAY, DEPTH, RATE, PHASE, TRIANGLE, FEEDBACK, WET, VALUES };
enum { MOST_STEPS = MIX_MAX_SLICE / SWEPT_DELAY_STEP, SIDES = 2 };

struct chorus {
    struct effect effect;
    const struct swept_delay_kernels *kernels;
    float rate;
    struct ramp values[VALUES];
    double cycle;        /* how far the oscillator is through its period */
    float delays[SIDES]; /* frames, of the left and the right */
    int sides[EFFECT_MAX_ROWS];
    int tail; /* frames until the lines hold only silence */
    struct swept_delay lines[EFFECT_MAX_ROWS];
    float samples[];
};

static int line_length(const struct mixer_options *options) {
    int length = SWEPT_DELAY_GUARD;
    while ((float)length < LONGEST_SECONDS * (float)options->rate + 2 * SWEPT_DELAY_GUARD)
        length *= 2;
    return length;
}

static size_t measure(const struct mixer_options *options, const void *settings) {
    (void)settings;
    return sizeof(struct chorus) + (size_t)effect_rows(options) *
                                       (line_length(options) + SWEPT_DELAY_GUARD) * sizeof(float);
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    struct chorus *chorus = effect_allocate_touched(measure(options, settings));
    if (!chorus) return NULL;
    chorus->kernels = SIMD_SELECT(swept_delay_kernels, options->simd);
    chorus->rate = (float)options->rate;
    int length = line_length(options);
    for (int i = 0; i < effect_rows(options); i++) {
        chorus->sides[i] = effect_row_is_right(options, i);
        chorus->lines[i] = (struct swept_delay){
            .line = chorus->samples + (size_t)i * (length + SWEPT_DELAY_GUARD), .length = length};
    }
    return &chorus->effect;
}

static void set(struct effect *effect, const void *given, struct effect_glide glide) {
    struct chorus *chorus = (struct chorus *)effect;
    const struct insert_settings *settings = given;
    const float values[VALUES] = {settings->delay * chorus->rate,
                                  settings->depth,
                                  settings->rate / chorus->rate,
                                  settings->phase / 360,
                                  settings->triangle,
                                  settings->feedback,
                                  settings->wet};
    for (int i = 0; i < VALUES; i++) ramp_aim(&chorus->values[i], values[i], glide.fade);
}

static float wanted_delay(const struct chorus *chorus, int side) {
    const struct ramp *values = chorus->values;
    float cycle = (float)(chorus->cycle + side * values[PHASE].value) + 0.25f;
    float triangle = 1 - 4 * fabsf(cycle - floorf(cycle) - 0.5f);
    float swing = lerpf(sinf(triangle * (PI_F / 2)), triangle, (float)values[TRIANGLE].value);
    return MAX((float)(values[DELAY].value * (1 + values[DEPTH].value * swing)),
               SWEPT_DELAY_SHORTEST + 0.01f); /* so that rounding cannot take it under */
}

static void sweep(struct chorus *chorus, int steps, float delays[SIDES][MOST_STEPS + 1]) {
    const float most = FASTEST_SWEEP * SWEPT_DELAY_STEP;
    for (int side = 0; side < SIDES; side++)
        delays[side][0] = chorus->tail ? chorus->delays[side] : wanted_delay(chorus, side);
    for (int step = 1; step <= steps; step++) {
        for (int i = 0; i < FEEDBACK; i++)
            if (chorus->values[i].frames) ramp_advance(&chorus->values[i], SWEPT_DELAY_STEP);
        chorus->cycle += chorus->values[RATE].value * SWEPT_DELAY_STEP;
        if (chorus->cycle >= 1) chorus->cycle -= 1;
        for (int side = 0; side < SIDES; side++) {
            float last = delays[side][step - 1];
            delays[side][step] = chorus->delays[side] =
                clampf(wanted_delay(chorus, side), last - most, last + most);
        }
    }
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct chorus *chorus = (struct chorus *)effect;
    float delays[SIDES][MOST_STEPS + 1], peak = 0;
    sweep(chorus, slice->frames / SWEPT_DELAY_STEP, delays);
    struct gain_span feedback = ramp_span(&chorus->values[FEEDBACK], slice->frames);
    struct gain_span wet = ramp_span(&chorus->values[WET], slice->frames);
    if (slice->silent && !chorus->tail) return false;
    for (int i = 0; i < slice->rows; i++) {
        float own = chorus->kernels->run(&chorus->lines[i], delays[chorus->sides[i]], feedback, wet,
                                         slice->channels[i], slice->frames);
        peak = MAX(peak, own);
    }
    chorus->tail =
        peak > PEAK_SILENCE ? chorus->lines[0].length : MAX(chorus->tail - slice->frames, 0);
    return true;
}

static bool is_ringing(const struct effect *effect) {
    const struct chorus *chorus = (const struct chorus *)effect;
    for (int i = 0; i < VALUES; i++)
        if (chorus->values[i].frames) return true;
    return chorus->tail;
}

const struct effect_class chorus_effect = {
    .has_long_tail = true,
    .measure = measure,
    .create = create,
    .destroy = effect_free,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
};
