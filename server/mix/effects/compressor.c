/* A feed-forward compressor with no look-ahead. All channels get one gain, so nothing moves.
 *
 * Its level is the highest peak of the last 12.5 ms. That bridges the troughs of any tone from
 * 40 Hz up, so a steady tone gets a steady gain whatever the attack and release. */
#include <stdlib.h>

#include "dsp/dynamics.h"
#include "mix/effects/table.h"

#define HOLD_SECONDS 0.0125f
#define DB_AN_OCTAVE 6.0206f
#define NO_REDUCTION_DB 1e-4f

enum { MOST_STEPS = MIX_MAX_SLICE / DYNAMICS_STEP };
enum { THRESHOLD, SLOPE, KNEE, MAKEUP, VALUES };

struct compressor {
    struct effect effect;
    const struct dynamics_kernels *kernels;
    int channels;
    float step_seconds;
    bool has_sidechain;
    struct ramp values[VALUES];
    double attack, release; /* the share of the way that one step goes */
    double reduction_db;
    float gain, level;

    /* The window of peaks is a ring. Before `at` lie this round's, whose highest is `newest`. From
     * there on, each holds the highest of itself and the rest of the last round. */
    int hold_steps, at;
    float newest, peaks[];
};

static int hold_steps(const struct mixer_options *options) {
    return (int)ceilf(HOLD_SECONDS * (float)options->rate / DYNAMICS_STEP) + 1;
}

static size_t measure(const struct mixer_options *options, const void *settings) {
    (void)settings;
    return sizeof(struct compressor) + (hold_steps(options) + 1) * sizeof(float);
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    struct compressor *self = calloc(1, measure(options, settings));
    if (!self) return NULL;
    self->kernels = SIMD_SELECT(dynamics_kernels, options->simd);
    self->channels = layout_channels(options->layout);
    self->step_seconds = DYNAMICS_STEP / (float)options->rate;
    self->hold_steps = hold_steps(options);
    return &self->effect;
}

static double share_of_step(const struct compressor *self, float seconds) {
    return seconds > 0 ? -expm1(-(double)self->step_seconds / seconds) : 1;
}

static void set(struct effect *effect, const void *given, struct effect_glide glide) {
    struct compressor *self = (struct compressor *)effect;
    const struct insert_settings *settings = given;
    const float values[VALUES] = {settings->threshold_db, 1 - 1 / settings->ratio,
                                  settings->knee_db, settings->makeup_db};
    for (int i = 0; i < VALUES; i++) ramp_aim(&self->values[i], values[i], glide.fade);
    self->attack = share_of_step(self, settings->attack);
    self->release = share_of_step(self, settings->release);
    self->has_sidechain = settings->sidechain != NULL;
    if (!glide.fade) self->gain = gain_from_db(settings->makeup_db - (float)self->reduction_db);
}

static float hold(struct compressor *self, float peak) {
    self->peaks[self->at++] = peak;
    self->newest = MAX(self->newest, peak);
    float level = MAX(self->newest, self->peaks[self->at]);
    if (self->at < self->hold_steps) return level;
    for (int i = self->hold_steps - 1; i > 0; i--)
        self->peaks[i - 1] = MAX(self->peaks[i - 1], self->peaks[i]);
    self->at = 0, self->newest = 0;
    return level;
}

static float wanted_reduction_db(const float values[VALUES], float level) {
    float over = DB_AN_OCTAVE * log2f(MAX(level, 1e-10f)) - values[THRESHOLD];
    float knee = values[KNEE], into_knee = over + knee / 2;
    if (into_knee <= 0) return 0;
    return values[SLOPE] * (into_knee < knee ? into_knee * into_knee / (2 * knee) : over);
}

static bool is_gliding(const struct compressor *self) {
    for (int i = 0; i < VALUES; i++)
        if (self->values[i].frames) return true;
    return false;
}

/* Gives the gain at the end of each step. */
static void follow(struct compressor *self, const float *peaks, int steps, float *gains) {
    bool gliding = is_gliding(self);
    float values[VALUES], wanted = 0;
    for (int step = 0; step < steps; step++) {
        float level = hold(self, peaks ? peaks[step] : 0);
        bool is_new = gliding || step == 0;
        for (int i = 0; is_new && i < VALUES; i++)
            values[i] = ramp_advance(&self->values[i], DYNAMICS_STEP);
        if (is_new || level != self->level) wanted = wanted_reduction_db(values, level);
        self->level = level;
        double gap = wanted - self->reduction_db;
        self->reduction_db += gap * (gap > 0 ? self->attack : self->release);
        gains[step] = (values[MAKEUP] - (float)self->reduction_db) / DB_AN_OCTAVE;
    }
    for (int step = 0; step < steps; step++) gains[step] = exp2f(gains[step]);
    if (wanted == 0 && self->reduction_db < NO_REDUCTION_DB) self->reduction_db = 0;
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct compressor *self = (struct compressor *)effect;
    int steps = slice->frames / DYNAMICS_STEP;
    float own_peaks[MOST_STEPS], gains[MOST_STEPS + 1] = {self->gain};
    const float *peaks = slice->sidechain_peaks;
    if (!self->has_sidechain && !slice->silent) {
        self->kernels->measure(slice->channels, self->channels, slice->frames, own_peaks);
        peaks = own_peaks;
    }
    follow(self, peaks, steps, gains + 1);
    self->gain = gains[steps];
    for (int i = 0; !slice->silent && i < slice->rows; i++)
        self->kernels->apply(slice->channels[i], slice->frames, gains);
    return !slice->silent;
}

static bool is_ringing(const struct effect *effect) {
    const struct compressor *self = (const struct compressor *)effect;
    return self->reduction_db > 0 || self->level > 0 || is_gliding(self);
}

static float gain_db(const struct effect *effect) {
    const struct compressor *self = (const struct compressor *)effect;
    return (float)(self->values[MAKEUP].value - self->reduction_db);
}

const struct effect_class compressor_effect = {
    .is_nonlinear = true,
    .measure = measure,
    .create = create,
    .destroy = effect_free,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
    .gain_db = gain_db,
};
