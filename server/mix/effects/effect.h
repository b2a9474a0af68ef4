/* The interface of a bus effect.
 *
 * To add one, declare its keys as a group of the bus in protocol/schema/bus.py, from which the
 * build makes `struct NAME_settings`. Write NAME.c here, which defines NAME_effect, and name it
 * in table.h and in mix/meson.build. */
#pragma once

#include "dsp/blend.h"
#include "mix/mixer.h"
#include "mix/properties.h"

/* The first member of each effect's own state. */
struct effect {
    const struct effect_class *class;
};

/* How long a change of settings may take, in frames. */
struct effect_glide {
    uint32_t quick;  /* the least that does not click: 0 while the bus is silent */
    uint32_t fade;   /* what the client asked for, or else `quick` */
    bool keeps_pace; /* the change only moves the goal of any fade that is under way */
};

/* One slice of a bus, which an effect changes in place. */
struct effect_slice {
    float *const *channels;
    float *send;           /* the mono reverb send; what is left in it goes up to the parent bus */
    float *scratch;        /* one row */
    int frames;            /* a multiple of 32, at most MIX_MAX_SLICE */
    bool silent;           /* the channels and the send are all zeros */
    bool paused;           /* the bus is paused, or one above it is: hold all but a reverb */
    uint32_t pause_frames; /* the fade into a pause, and out of it */
};

/* `settings` is always the effect's own `struct NAME_settings`, within the schema's ranges. */
struct effect_class {
    /* ---- The control thread ---- */

    /* A bus gets no effect until its settings turn it on. */
    bool (*is_on)(const void *settings);

    /* Makes all the memory that the effect will need. It leaves the sound unchanged until `set`
     * is called. NULL when out of memory. */
    struct effect *(*create)(const struct mixer_options *options, const void *settings);
    void (*destroy)(struct effect *effect);

    /* ---- The audio thread ---- */

    /* Optional. Says that a new effect starts in the middle of a sound, and not at an attack. */
    void (*join)(struct effect *effect);

    void (*set)(struct effect *effect, const void *settings, struct effect_glide glide);

    /* Optional. Forgets the sound that a pause is holding. */
    void (*drop_held)(struct effect *effect);

    /* Returns false if a silent slice is still silent. */
    bool (*process)(struct effect *effect, const struct effect_slice *slice);

    /* True while a tail or a glide is under way. Otherwise silent slices skip `process`. */
    bool (*is_ringing)(const struct effect *effect);
};
