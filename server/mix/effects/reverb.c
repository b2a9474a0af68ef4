/* A bus's reverb. It consumes the bus's reverb send and adds the tail to the channels. While it
 * is off, the send passes up to the parent bus. */
#include <stdlib.h>

#include "dsp/ramp.h"
#include "dsp/reverb.h"
#include "mix/effects/table.h"

struct bus_reverb {
    struct effect effect;
    const struct blend_kernels *blend;
    struct reverb *reverb;
    struct ramp send_share; /* how much of the send this reverb consumes */
    bool at_rest;           /* its last slice was silent, so the next sound counts as an attack */
};

static bool is_on(const void *settings) {
    return ((const struct reverb_settings *)settings)->wet > 0;
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    (void)settings;
    struct bus_reverb *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->blend = SIMD_SELECT(blend_kernels, options->simd);
    self->reverb = reverb_create(options->rate, options->layout);
    if (self->reverb) return &self->effect;
    free(self);
    return NULL;
}

static void destroy(struct effect *effect) {
    reverb_destroy(((struct bus_reverb *)effect)->reverb);
    free(effect);
}

static void set(struct effect *effect, const void *settings, struct effect_glide glide) {
    struct bus_reverb *self = (struct bus_reverb *)effect;
    reverb_set(self->reverb, settings);
    self->at_rest = false;
    ramp_aim(&self->send_share, is_on(settings) ? 1 : 0, glide.quick);
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct bus_reverb *self = (struct bus_reverb *)effect;
    int frames = slice->frames;
    self->at_rest = slice->silent;
    struct gain_span share = ramp_span(&self->send_share, frames);
    float *input = NULL;
    if (!slice->silent && (share.from > 0 || share.to > 0)) {
        input = slice->scratch;
        struct blend_target kept = blend_line(input, share.from, share.to, frames);
        struct blend_target passed = blend_line(slice->send, 1 - share.from, 1 - share.to, frames);
        self->blend->scale(slice->send, frames, &kept);
        self->blend->scale(slice->send, frames, &passed);
    }
    return reverb_process(self->reverb, input, slice->channels, frames);
}

static bool is_ringing(const struct effect *effect) {
    const struct bus_reverb *self = (const struct bus_reverb *)effect;
    return !self->at_rest || self->send_share.frames || reverb_is_ringing(self->reverb);
}

const struct effect_class reverb_effect = {
    .is_on = is_on,
    .create = create,
    .destroy = destroy,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
};
