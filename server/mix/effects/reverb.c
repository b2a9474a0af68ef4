/* A bus's reverb. It consumes the bus's reverb send and adds the tail to the channels. While it
 * is off, the send passes up to the parent bus. */
#include <stdlib.h>

#include "dsp/eq_band.h"
#include "dsp/ramp.h"
#include "dsp/reverb.h"
#include "dsp/reverb_front.h"
#include "dsp/swept_delay.h"
#include "mix/effects/table.h"

struct bus_reverb {
    struct effect effect;
    const struct blend_kernels *blend;
    struct reverb *reverb;
    struct reverb_front *front;
    struct reverb_settings from, to;
    struct ramp progress;   /* of a fade between those */
    struct ramp intake;     /* how much of the send goes into this reverb */
    struct ramp send_share; /* how much of the send does not pass up */
    bool at_rest;           /* its last slice was silent, so the next sound counts as an attack */
};

static bool is_on(const void *settings) {
    return ((const struct reverb_settings *)settings)->wet > 0;
}

static void destroy(struct effect *effect) {
    struct bus_reverb *self = (struct bus_reverb *)effect;
    reverb_front_destroy(self->front);
    reverb_destroy(self->reverb);
    free(self);
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    (void)settings;
    struct bus_reverb *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->blend = SIMD_SELECT(blend_kernels, options->simd);
    self->reverb =
        reverb_create(options->rate, options->layout, SIMD_SELECT(fdn_kernels, options->simd));
    self->front = reverb_front_create(
        options->rate, options->layout,
        (struct reverb_front_kernels){SIMD_SELECT(eq_kernels, options->simd),
                                      SIMD_SELECT(swept_delay_kernels, options->simd)});
    if (self->reverb && self->front) return &self->effect;
    destroy(&self->effect);
    return NULL;
}

static struct reverb_settings settings_now(const struct bus_reverb *self) {
    if (!self->progress.frames) return self->to;
    return reverb_blend(&self->from, &self->to, (float)self->progress.value);
}

static void apply(struct bus_reverb *self, uint32_t quick) {
    struct reverb_settings now = settings_now(self);
    /* A reverb that fades in or out keeps its character. */
    if (self->progress.frames && is_on(&self->from) != is_on(&self->to)) {
        float wet = now.wet;
        now = is_on(&self->to) ? self->to : self->from;
        now.wet = wet;
    }
    reverb_set(self->reverb, &now);
    reverb_front_set(self->front, &now);
    ramp_aim(&self->intake, is_on(&now) || is_on(&self->to) ? 1 : 0, quick);
}

static void set(struct effect *effect, const void *settings, struct effect_glide glide) {
    struct bus_reverb *self = (struct bus_reverb *)effect;
    if (!glide.keeps_pace) {
        self->from =
            self->to.decay > 0 ? settings_now(self) : (struct reverb_settings)REVERB_DEFAULTS;
        self->progress = ramp_at(0);
        ramp_start(&self->progress, 1, glide.fade > glide.quick ? glide.fade : 0);
    }
    self->to = *(const struct reverb_settings *)settings;
    self->at_rest = false;
    apply(self, glide.quick);
    ramp_aim(&self->send_share, is_on(settings) ? 1 : 0, MAX(self->progress.frames, glide.quick));
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct bus_reverb *self = (struct bus_reverb *)effect;
    int frames = slice->frames;
    self->at_rest = slice->silent;
    if (self->progress.frames) {
        ramp_advance(&self->progress, frames);
        apply(self, frames);
    }
    struct gain_span intake = ramp_span(&self->intake, frames);
    struct gain_span share = ramp_span(&self->send_share, frames);
    float *input = NULL;
    if (!slice->silent && (intake.from > 0 || intake.to > 0 || share.from > 0)) {
        input = slice->scratch;
        struct blend_target kept = blend_line(input, intake.from, intake.to, frames);
        struct blend_target passed = blend_line(slice->send, 1 - share.from, 1 - share.to, frames);
        self->blend->scale(slice->send, frames, &kept);
        self->blend->scale(slice->send, frames, &passed);
    }
    bool reflects = reverb_front_is_ringing(self->front);
    bool sounds =
        reverb_front_process(self->front, slice->scratch, !input, slice->channels, frames);
    reflects |= reverb_front_is_ringing(self->front);
    return reverb_process(self->reverb, sounds ? slice->scratch : NULL, slice->channels, frames) ||
           reflects;
}

static bool is_ringing(const struct effect *effect) {
    const struct bus_reverb *self = (const struct bus_reverb *)effect;
    return !self->at_rest || self->send_share.frames || self->intake.frames ||
           self->progress.frames || reverb_is_ringing(self->reverb) ||
           reverb_front_is_ringing(self->front);
}

const struct effect_class reverb_effect = {
    .is_on = is_on,
    .create = create,
    .destroy = destroy,
    .set = set,
    .process = process,
    .is_ringing = is_ringing,
};
