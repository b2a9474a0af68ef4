/* Reverb: a mono send in, a diffuse tail out on every speaker but the LFE.
 *
 * The send passes a pre-delay and an equaliser into a modulated feedback delay network (dsp/fdn.h)
 * that loses each band at its own rate. Each speaker hears its own uncorrelated mix of the
 * lines. Every setting glides, so any of them may change in any block. Once the tail has died away
 * a block costs nothing. Only create and destroy touch the heap. */
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "dsp/fdn.h"

#define REVERB_MIN_DECAY 0.05f
#define REVERB_MAX_DECAY 30.0f
#define REVERB_MAX_PRE_DELAY 0.25f

/* The finer controls, each with its default. All but the decays are for dsp/reverb_front.h. A
 * treble_decay of 0 leaves that to `damping`. */
/* clang-format off */
#define REVERB_DETAILS(each) \
    each(treble_decay, 0) each(bass_decay, 1) each(treble_gain, 1) each(bass_gain, 1) \
    each(treble_frequency, 5000) each(bass_frequency, 250) \
    each(early_gain, 0) each(early_delay, 0) each(diffusion, 1) \
    each(late_gain, 1) each(late_delay, 0) each(echo_time, 0.25f) \
    each(echo_depth, 0) each(modulation_time, 0.25f) each(modulation_depth, 0)
/* clang-format on */

#define REVERB_DETAIL_MEMBER(name, usual) float name;
#define REVERB_DETAIL_DEFAULT(name, usual) .name = (usual),

struct reverb_detail {
    REVERB_DETAILS(REVERB_DETAIL_MEMBER)
};

/* What a game sets. Zones may blend these field by field. */
struct reverb_settings {
    float decay;     /* seconds to fall by 60 dB */
    float damping;   /* 0 to 1: how much sooner the treble dies */
    float width;     /* 0: all speakers alike; 1: uncorrelated */
    float wet;       /* a gain: at 1, all speakers together carry the energy of the input */
    float pre_delay; /* seconds */
    struct reverb_detail detail;
};

enum { REVERB_BANDS = 6 }; /* the octaves from 125 Hz to 4 kHz */

/* What the simulation of acoustics sets. */
struct reverb_bands {
    float decay[REVERB_BANDS]; /* seconds to fall by 60 dB */
    float gain[REVERB_BANDS];  /* the root of (energy on all speakers / energy of the input) */
    float pre_delay;
};

struct reverb;

/* Silent until it is set. NULL when out of memory. */
struct reverb *reverb_create(int rate, enum layout layout, const struct fdn_kernels *kernels);
void reverb_destroy(struct reverb *reverb);

/* Values out of range are clamped. Repeating the same values is cheap. A reverb that is not
 * ringing takes them at once. */
void reverb_set(struct reverb *reverb, const struct reverb_settings *settings);
void reverb_set_bands(struct reverb *reverb, const struct reverb_bands *bands);

/* Adds the tail to the layout's planar channels. A NULL `input` is silence. `frames` is a multiple
 * of 32. Returns false if it added nothing. */
bool reverb_process(struct reverb *reverb, const float *input, float *const *output, int frames);

/* Drops the tail. */
void reverb_forget(struct reverb *reverb);

/* True while there is a tail to hear. */
bool reverb_is_ringing(const struct reverb *reverb);

/* `room_size`, from 0 to 1, stands for a decay of 0.2 * 50^room_size seconds. */
float reverb_decay_from_room_size(float room_size);
float reverb_room_size_from_decay(float decay);

/* The decay at treble_frequency over that of the middle. */
float reverb_treble_ratio(const struct reverb_settings *settings);

/* The settings `share` of the way from one to the other. */
struct reverb_settings reverb_blend(const struct reverb_settings *from,
                                    const struct reverb_settings *to, float share);

/* NULL for an unknown name. */
const struct reverb_settings *reverb_preset(const char *name);
