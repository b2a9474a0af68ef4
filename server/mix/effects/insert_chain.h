/* One `effects` list of a bus: its inserts' settings, and the effects that run them in order.
 *
 * The control thread makes a chain for each change of the list. If the bus is sure to be running
 * the same types by then, the chain has no effects of its own, and only brings new values. */
#pragma once

#include "dsp/dynamics.h"
#include "mix/core/mailbox.h"
#include "mix/effects/effect.h"

/* What a compressor on another bus hears of a bus's output. */
struct sidechain_source {
    bool wanted, sounding;
    float peaks[MIX_MAX_SLICE / DYNAMICS_STEP];
};

/* What two lists must share for one to take over the other's state. */
struct insert_types {
    int count;
    uint8_t types[MOST_INSERTS];
    const struct impulse_response *responses[MOST_INSERTS];
};

struct insert {
    struct insert_settings settings;
    struct sidechain_source *sidechain; /* that of settings.sidechain */
    struct effect *effect;
};

struct insert_chain {
    struct message retirement; /* takes it back to the control thread */
    struct mix_scene *scene;
    size_t bytes;
    struct insert_types types;
    const struct dynamics_kernels *dynamics;
    int channels;

    /* A crossfade's gain comes before the insert of this index: after those that would undo it, and
     * before those whose tails are to ring out. */
    int fade_point;
    struct ramp share;
    struct ramp exit; /* on its output: falls when a bus has too many old chains ringing */
    struct insert_chain *older;
    bool uses_send, has_run;

    struct insert inserts[];
};

struct insert_types insert_types_of(struct inserts list);
bool insert_types_match(const struct insert_types *a, const struct insert_types *b);

/* ---- The control thread ---- */

size_t insert_chain_bytes(const struct mixer_options *options, struct inserts list,
                          bool with_effects);

/* It leaves `retirement`, `scene` and each `sidechain` to the caller. NULL when out of memory. */
struct insert_chain *insert_chain_create(const struct mixer_options *options, struct inserts list,
                                         bool with_effects);
void insert_chain_destroy(struct insert_chain *chain);

/* ---- The audio thread ---- */

bool insert_chain_is_ready(const struct insert_chain *chain);

/* Trades settings with a chain of the same types. */
void insert_chain_swap_settings(struct insert_chain *chain, struct insert_chain *other);

/* Gives the effects their settings. `joins` says that they start in the middle of a sound. */
void insert_chain_apply(struct insert_chain *chain, struct effect_glide glide, bool joins);

/* Returns false if the slice is silent afterwards. */
bool insert_chain_process(struct insert_chain *chain, struct effect_slice slice);
bool insert_chain_is_ringing(const struct insert_chain *chain);

/* What its compressors do to the level now. */
float insert_chain_gain_db(const struct insert_chain *chain);
