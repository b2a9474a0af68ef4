/* One band of an equaliser. */
#include <stdlib.h>
#include <string.h>

#include "dsp/peak.h"
#include "mix/effects/table.h"

struct eq {
    struct effect effect;
    const struct eq_kernels *kernels;
    float rate;
    struct eq_tuning from, now, to;
    struct ramp progress; /* from `from` to `to` */
    struct eq_matrix matrix;
    struct eq_state states[EFFECT_MAX_ROWS];
    bool joining, ringing;
};

static size_t measure(const struct mixer_options *options, const void *settings) {
    (void)options, (void)settings;
    return sizeof(struct eq);
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    (void)settings;
    struct eq *eq = calloc(1, sizeof *eq);
    if (!eq) return NULL;
    eq->kernels = SIMD_SELECT(eq_kernels, options->simd);
    eq->rate = (float)options->rate;
    return &eq->effect;
}

static void join(struct effect *effect) {
    ((struct eq *)effect)->joining = true;
}

static void set(struct effect *effect, const void *given, struct effect_glide glide) {
    struct eq *eq = (struct eq *)effect;
    const struct insert_settings *settings = given;
    struct eq_tuning to =
        eq_tune(settings->shape, settings->frequency, settings->gain_db, settings->q, eq->rate);
    if (glide.fade && eq_tunings_are_equal(&to, &eq->to)) return;
    eq->to = to;
    eq->from = eq->now = glide.fade ? eq->now : to;
    eq->progress = ramp_at(0);
    ramp_start(&eq->progress, 1, glide.fade);
    eq_matrix_init(&eq->matrix, &to, eq->kernels->lanes);
}

static void review_states(struct eq *eq, int rows) {
    /* The mix of outputs may be far louder than the state, or far quieter. */
    const struct eq_tuning *now = &eq->now;
    float gain = MAX(now->low, now->high) + MAX(now->band, now->high) * now->damping + 1;
    eq->ringing = false;
    for (int i = 0; i < rows; i++)
        eq->ringing |= (fabsf(eq->states[i].band) + fabsf(eq->states[i].low)) * gain > PEAK_SILENCE;
    if (!eq->ringing) memset(eq->states, 0, sizeof eq->states);
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct eq *eq = (struct eq *)effect;
    bool sounds = !slice->silent || eq->ringing;
    for (int i = 0; eq->joining && i < slice->rows; i++) eq->states[i].low = slice->channels[i][0];
    eq->joining = false;
    if (eq->progress.frames) {
        struct eq_tuning before = eq->now;
        eq->now = eq_blend(&eq->from, &eq->to, ramp_advance(&eq->progress, slice->frames));
        if (sounds)
            eq_glide(&before, &eq->now, eq->states, slice->channels, slice->rows, slice->frames);
    } else {
        for (int i = 0; i < slice->rows; i++)
            eq->kernels->run(&eq->matrix, &eq->states[i], slice->channels[i], slice->frames);
    }
    review_states(eq, slice->rows);
    return sounds;
}

static bool is_ringing(const struct effect *effect) {
    const struct eq *eq = (const struct eq *)effect;
    return eq->ringing || eq->progress.frames;
}

const struct effect_class eq_effect = {
    .measure = measure,
    .create = create,
    .destroy = effect_free,
    .join = join,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
};
