/* Convolution with a recorded impulse response: a real room, a loudspeaker, a helmet. */
#include <stdlib.h>
#include <string.h>

#include "mix/effects/table.h"

struct convolution {
    struct effect effect;
    struct convolver *convolver;
    int channels[EFFECT_MAX_ROWS]; /* of the response, for each row */
    struct ramp wet, dry;
    int tail; /* frames */
};

static size_t measure(const struct mixer_options *options, const void *given) {
    const struct insert_settings *settings = given;
    return sizeof(struct convolution) +
           convolver_bytes(settings->response->shape, effect_rows(options));
}

static struct effect *create(const struct mixer_options *options, const void *given) {
    const struct impulse_response *response = ((const struct insert_settings *)given)->response;
    struct convolution *self = calloc(1, sizeof *self);
    if (self) self->convolver = convolver_create(response->spectra, effect_rows(options));
    if (!self || !self->convolver) return free(self), NULL;
    for (int i = 0; i < effect_rows(options); i++)
        self->channels[i] = response->shape.channels > 1 && effect_row_is_right(options, i);
    return &self->effect;
}

static void destroy(struct effect *effect) {
    convolver_destroy(((struct convolution *)effect)->convolver);
    free(effect);
}

static void set(struct effect *effect, const void *given, struct effect_glide glide) {
    struct convolution *self = (struct convolution *)effect;
    const struct insert_settings *settings = given;
    ramp_aim(&self->wet, settings->wet, glide.fade);
    ramp_aim(&self->dry, settings->dry, glide.fade);
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct convolution *self = (struct convolution *)effect;
    int frames = slice->frames;
    struct gain_span wet = ramp_span(&self->wet, frames), dry = ramp_span(&self->dry, frames);
    if (slice->silent && !self->tail) return false;
    self->tail =
        slice->silent ? MAX(self->tail - frames, 0) : convolver_tail_frames(self->convolver);

    _Alignas(SIMD_ALIGNMENT) float rows[EFFECT_MAX_ROWS][MIX_MAX_SLICE];
    float *signals[EFFECT_MAX_ROWS];
    for (int i = 0; i < slice->rows; i++)
        signals[i] = memcpy(rows[i], slice->channels[i], frames * sizeof(float));
    convolver_run(self->convolver, signals, self->channels, slice->rows);
    for (int i = 0; i < slice->rows; i++) {
        struct blend_target plain = blend_line(slice->channels[i], dry.from, dry.to, frames);
        struct blend_target convolved = blend_line(slice->channels[i], wet.from, wet.to, frames);
        slice->blend->scale(slice->channels[i], frames, &plain);
        slice->blend->add(rows[i], frames, &convolved, 1);
    }
    return true;
}

static bool is_ringing(const struct effect *effect) {
    const struct convolution *self = (const struct convolution *)effect;
    return self->tail || self->wet.frames || self->dry.frames;
}

const struct effect_class convolution_effect = {
    .has_long_tail = true,
    .measure = measure,
    .create = create,
    .destroy = destroy,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
};
