#include "mix/effects/insert_chain.h"

#include <stdlib.h>
#include <string.h>

#include "mix/effects/table.h"

static const struct effect_class *const classes[] = {
    [INSERT_EQ] = &eq_effect,
    [INSERT_COMPRESSOR] = &compressor_effect,
    [INSERT_DRIVE] = &drive_effect,
    [INSERT_CHORUS] = &chorus_effect,
    [INSERT_CONVOLUTION] = &convolution_effect,
};

struct insert_types insert_types_of(struct inserts list) {
    struct insert_types types = {.count = list.count};
    for (int i = 0; i < list.count; i++)
        types.types[i] = list.items[i].type, types.responses[i] = list.items[i].response;
    return types;
}

bool insert_types_match(const struct insert_types *a, const struct insert_types *b) {
    if (a->count != b->count) return false;
    for (int i = 0; i < a->count; i++)
        if (a->types[i] != b->types[i] || a->responses[i] != b->responses[i]) return false;
    return true;
}

size_t insert_chain_bytes(const struct mixer_options *options, struct inserts list,
                          bool with_effects) {
    size_t bytes = sizeof(struct insert_chain) + list.count * sizeof(struct insert);
    for (int i = 0; with_effects && i < list.count; i++)
        bytes += classes[list.items[i].type]->measure(options, &list.items[i]);
    return bytes;
}

static int find_fade_point(struct inserts list) {
    int point = 0;
    for (int i = 0; i < list.count && !classes[list.items[i].type]->has_long_tail; i++)
        if (classes[list.items[i].type]->is_nonlinear) point = i + 1;
    return point;
}

struct insert_chain *insert_chain_create(const struct mixer_options *options, struct inserts list,
                                         bool with_effects) {
    struct insert_chain *chain = calloc(1, insert_chain_bytes(options, list, false));
    if (!chain) return NULL;
    chain->bytes = insert_chain_bytes(options, list, with_effects);
    chain->types = insert_types_of(list);
    chain->dynamics = SIMD_SELECT(dynamics_kernels, options->simd);
    chain->channels = layout_channels(options->layout);
    chain->fade_point = find_fade_point(list);
    chain->exit = ramp_at(1);
    for (int i = 0; i < list.count; i++) {
        struct insert *insert = &chain->inserts[i];
        const struct effect_class *class = classes[list.items[i].type];
        insert->settings = list.items[i];
        if (!with_effects) continue;
        insert->effect = class->create(options, &insert->settings);
        if (!insert->effect) return insert_chain_destroy(chain), NULL;
        insert->effect->class = class;
    }
    return chain;
}

void insert_chain_destroy(struct insert_chain *chain) {
    for (int i = 0; i < chain->types.count; i++) {
        struct effect *effect = chain->inserts[i].effect;
        if (effect) effect->class->destroy(effect);
    }
    free(chain);
}

bool insert_chain_is_ready(const struct insert_chain *chain) {
    for (int i = 0; i < chain->types.count; i++)
        if (chain->types.responses[i] && !atomic_load(&chain->types.responses[i]->ready))
            return false;
    return true;
}

void insert_chain_swap_settings(struct insert_chain *chain, struct insert_chain *other) {
    for (int i = 0; i < chain->types.count; i++) {
        struct insert *own = &chain->inserts[i], *theirs = &other->inserts[i], before = *own;
        own->settings = theirs->settings, own->sidechain = theirs->sidechain;
        theirs->settings = before.settings, theirs->sidechain = before.sidechain;
    }
}

void insert_chain_apply(struct insert_chain *chain, struct effect_glide glide, bool joins) {
    for (int i = 0; i < chain->types.count; i++) {
        struct insert *insert = &chain->inserts[i];
        const struct effect_class *class = insert->effect->class;
        class->set(insert->effect, &insert->settings, glide);
        if (joins && i < chain->fade_point && class->join) class->join(insert->effect);
        if (insert->sidechain) insert->sidechain->wanted = true;
    }
}

/* Once a chain has been faded out, nothing is heard of the inserts before its fade point. */
static int first_heard(const struct insert_chain *chain) {
    return ramp_ceiling(&chain->share) == 0 ? chain->fade_point : 0;
}

bool insert_chain_is_ringing(const struct insert_chain *chain) {
    for (int i = first_heard(chain); i < chain->types.count; i++)
        if (chain->inserts[i].effect->class->is_ringing(chain->inserts[i].effect)) return true;
    return false;
}

float insert_chain_gain_db(const struct insert_chain *chain) {
    float db = 0;
    for (int i = 0; i < chain->types.count; i++) {
        const struct effect *effect = chain->inserts[i].effect;
        if (effect->class->gain_db) db += effect->class->gain_db(effect);
    }
    return db;
}

static void apply_ramp(struct ramp *ramp, struct effect_slice *slice) {
    struct gain_span gain = ramp_span(ramp, slice->frames);
    if (slice->silent || (gain.from == 1 && gain.to == 1)) return;
    for (int i = 0; i < slice->rows; i++) {
        struct blend_target line =
            blend_line(slice->channels[i], gain.from, gain.to, slice->frames);
        slice->blend->scale(slice->channels[i], slice->frames, &line);
    }
    slice->silent = gain.from == 0 && gain.to == 0;
}

static void run_insert(const struct insert_chain *chain, const struct insert *insert,
                       struct effect_slice *slice) {
    struct effect *effect = insert->effect;
    bool is_keyed = insert->sidechain && insert->sidechain->sounding;
    if (slice->silent && !is_keyed && !effect->class->is_ringing(effect)) return;
    slice->sidechain_peaks = is_keyed ? insert->sidechain->peaks : NULL;
    if (!effect->class->process(effect, slice)) return;
    slice->silent = false;
    /* Sixteen gains in a row could overflow, and a filter would never recover from that. */
    for (int i = 0; i < slice->rows; i++) chain->dynamics->bound(slice->channels[i], slice->frames);
}

bool insert_chain_process(struct insert_chain *chain, struct effect_slice slice) {
    /* Most buses send nothing to a reverb, and the send then takes no work. */
    if (slice.silent && chain->uses_send) chain->uses_send = insert_chain_is_ringing(chain);
    if (!slice.silent && !chain->uses_send && slice.rows > chain->channels)
        chain->uses_send =
            chain->dynamics->bound(slice.channels[chain->channels], slice.frames) > 0;
    slice.rows = chain->channels + chain->uses_send;
    chain->has_run = true;
    for (int i = first_heard(chain); i <= chain->types.count; i++) {
        if (i == chain->fade_point) apply_ramp(&chain->share, &slice);
        if (i < chain->types.count) run_insert(chain, &chain->inserts[i], &slice);
    }
    apply_ramp(&chain->exit, &slice);
    return !slice.silent;
}
