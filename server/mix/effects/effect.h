/* The interface of a bus effect.
 *
 * There are two kinds. An insert is a type in a bus's `effects` list, and its settings are a
 * `struct insert_settings`. The reverb and the echo are keys of the bus itself, with settings of
 * their own. docs/design.md says how to add one. */
#pragma once

#include "dsp/ramp.h"
#include "mix/mixer.h"
#include "mix/properties.h"

/* A bus's channels, and its reverb send. */
enum { EFFECT_MAX_ROWS = LAYOUT_MAX_CHANNELS + 1 };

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
    float *const *channels; /* and after them, the send */
    int rows;               /* how many of those an insert works on */
    float *send;            /* the mono reverb send; what is left in it goes up to the parent bus */
    float *scratch;         /* one row */
    int frames;             /* a multiple of 32, at most MIX_MAX_SLICE */
    bool silent;            /* the channels and the send are all zeros */
    bool paused;            /* the bus is paused, or one above it is: hold all but a reverb */
    uint32_t pause_frames;  /* the fade into a pause, and out of it */
    uint32_t quick_frames;  /* as in effect_glide */
    const float *sidechain_peaks; /* one for each DYNAMICS_STEP, or NULL for silence */
    const struct blend_kernels *blend;
};

/* `settings` are always of the effect's own kind, and within the schema's ranges. */
struct effect_class {
    bool is_nonlinear;  /* a fade of its input is not the same fade of its output */
    bool has_long_tail; /* which is to ring out when its chain is replaced */

    /* ---- The control thread ---- */

    /* Not for inserts. A bus gets no effect until its settings turn it on. */
    bool (*is_on)(const void *settings);

    /* Only for inserts: the bytes that `create` takes. */
    size_t (*measure)(const struct mixer_options *options, const void *settings);

    /* Makes all the memory that the effect will need. An insert is `set` before it runs; any other
     * leaves the sound unchanged until then. NULL when out of memory. */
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

    /* Optional. What it does to the level of any sound now, for voice.explain. */
    float (*gain_db)(const struct effect *effect);
};

static inline int effect_rows(const struct mixer_options *options) {
    return layout_channels(options->layout) + 1;
}

/* Whether a row is that of a speaker on the right. */
bool effect_row_is_right(const struct mixer_options *options, int row);

/* calloc(), with each page touched so that the audio thread meets no fault. */
void *effect_allocate_touched(size_t bytes);

/* The `destroy` of an effect that is one allocation. */
void effect_free(struct effect *effect);
