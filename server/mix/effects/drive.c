/* Drive: soft clipping, from a touch of warmth to a fuzz. */
#include <stdlib.h>

#include "dsp/soft_clip.h"
#include "mix/effects/table.h"

/* At an amount of 1, quiet sound gains about this much: 28 dB. */
#define MOST_GAIN 25.0f

enum { TAIL_FRAMES = 2 * SOFT_CLIP_HISTORY };
_Static_assert((int)MIX_MAX_SLICE <= (int)SOFT_CLIP_MAX_FRAMES, "the kernel takes a whole slice");

struct drive {
    struct effect effect;
    const struct soft_clip_kernels *kernels;
    struct soft_clip_filters filters;
    struct ramp amount, wet;
    int tail; /* frames */
    bool joining;
    struct soft_clip_state states[];
};

static size_t measure(const struct mixer_options *options, const void *settings) {
    (void)settings;
    return sizeof(struct drive) + effect_rows(options) * sizeof(struct soft_clip_state);
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    struct drive *drive = calloc(1, measure(options, settings));
    if (!drive) return NULL;
    drive->kernels = SIMD_SELECT(soft_clip_kernels, options->simd);
    soft_clip_filters_init(&drive->filters, options->rate);
    return &drive->effect;
}

static void join(struct effect *effect) {
    ((struct drive *)effect)->joining = true;
}

static void set(struct effect *effect, const void *given, struct effect_glide glide) {
    struct drive *drive = (struct drive *)effect;
    const struct insert_settings *settings = given;
    ramp_aim(&drive->amount, settings->amount, glide.fade);
    ramp_aim(&drive->wet, settings->wet, glide.fade);
}

/* Gives a row a level past, since the edge of a silent one would come out of the delay as a step.
 */
static void prime(struct drive *drive, int row, float level, float hardness, float wet) {
    float past[TAIL_FRAMES];
    for (int i = 0; i < TAIL_FRAMES; i++) past[i] = level;
    drive->kernels->run(&drive->filters, &drive->states[row],
                        (struct gain_span){hardness, hardness}, (struct gain_span){wet, wet}, past,
                        TAIL_FRAMES);
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct drive *drive = (struct drive *)effect;
    struct gain_span amount = ramp_span(&drive->amount, slice->frames);
    struct gain_span wet = ramp_span(&drive->wet, slice->frames);
    if (slice->silent && drive->tail == 0) return false;
    drive->tail = slice->silent ? MAX(drive->tail - slice->frames, 0) : TAIL_FRAMES;
    struct gain_span hardness = {powf(MOST_GAIN, amount.from) - 1, powf(MOST_GAIN, amount.to) - 1};
    for (int i = 0; i < slice->rows; i++) {
        if (drive->joining) prime(drive, i, slice->channels[i][0], hardness.from, wet.from);
        drive->kernels->run(&drive->filters, &drive->states[i], hardness, wet, slice->channels[i],
                            slice->frames);
    }
    drive->joining = false;
    return true;
}

static bool is_ringing(const struct effect *effect) {
    const struct drive *drive = (const struct drive *)effect;
    return drive->tail || drive->amount.frames || drive->wet.frames;
}

const struct effect_class drive_effect = {
    .is_nonlinear = true,
    .measure = measure,
    .create = create,
    .destroy = effect_free,
    .join = join,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
};
