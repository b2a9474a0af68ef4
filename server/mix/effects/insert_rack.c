#include "mix/effects/insert_rack.h"

#include <string.h>

/* Past so many, the faintest old chain is faded out, tail and all. */
enum { MOST_OLD_CHAINS = 3 };

static void retire(struct insert_chain **place, struct mailbox *mailbox) {
    struct insert_chain *chain = *place;
    if (!chain) return;
    *place = chain->older;
    mailbox_return(mailbox, &chain->retirement);
}

static struct insert_chain *current(const struct insert_rack *rack) {
    return rack->is_cleared ? NULL : rack->newest;
}

static bool is_finished(const struct insert_chain *chain) {
    return ramp_ceiling(&chain->exit) == 0 ||
           (ramp_ceiling(&chain->share) == 0 &&
            (!chain->has_run || !insert_chain_is_ringing(chain)));
}

static void retire_finished(struct insert_rack *rack, struct mailbox *mailbox) {
    for (struct insert_chain **place = &rack->newest; *place;) {
        if (is_finished(*place))
            retire(place, mailbox);
        else
            place = &(*place)->older;
    }
}

static void limit_old_chains(struct insert_rack *rack, uint32_t frames) {
    struct insert_chain *faintest = NULL;
    int count = 0;
    for (struct insert_chain *chain = rack->newest; chain; chain = chain->older) {
        if (chain->exit.target == 0) continue;
        count++;
        if (!faintest || chain->share.value <= faintest->share.value) faintest = chain;
    }
    if (count > MOST_OLD_CHAINS) ramp_start(&faintest->exit, 0, frames);
}

/* All the ramps start together and end together, so the shares always add up to 1. */
static void crossfade_to_waiting(struct insert_rack *rack, struct mailbox *mailbox) {
    struct insert_chain *chain = rack->waiting;
    struct effect_glide glide = rack->waiting_glide;
    for (struct insert_chain *old = rack->newest; old; old = old->older)
        ramp_start(&old->share, 0, glide.fade);
    retire_finished(rack, mailbox);
    limit_old_chains(rack, glide.quick);
    rack->is_cleared = !chain->types.count;
    ramp_start(&rack->replaced, rack->is_cleared ? 0 : 1, glide.fade);
    if (rack->is_cleared) {
        retire(&rack->waiting, mailbox);
        return;
    }
    insert_chain_apply(chain, (struct effect_glide){0}, glide.quick > 0);
    ramp_start(&chain->share, 1, glide.fade);
    chain->older = rack->newest;
    rack->newest = chain;
    rack->waiting = NULL;
}

void insert_rack_set(struct insert_rack *rack, struct insert_chain *chain,
                     struct effect_glide glide, struct mailbox *mailbox) {
    if (rack->waiting && insert_types_match(&rack->waiting->types, &chain->types)) {
        insert_chain_swap_settings(rack->waiting, chain);
        retire(&chain, mailbox);
        return;
    }
    retire(&rack->waiting, mailbox);
    struct insert_chain *running = current(rack);
    if (running && insert_types_match(&running->types, &chain->types)) {
        insert_chain_swap_settings(running, chain);
        insert_chain_apply(running, glide, false);
        retire(&chain, mailbox);
        return;
    }
    rack->waiting = chain;
    rack->waiting_glide = glide;
    if (insert_chain_is_ready(chain)) crossfade_to_waiting(rack, mailbox);
}

void insert_rack_take_ready(struct insert_rack *rack, uint32_t quick, struct mailbox *mailbox) {
    if (!insert_chain_is_ready(rack->waiting)) return;
    /* The bus may have begun to sound while it waited. */
    rack->waiting_glide.quick = quick;
    rack->waiting_glide.fade = MAX(rack->waiting_glide.fade, quick);
    crossfade_to_waiting(rack, mailbox);
}

/* Each chain works on a copy of the input, and the slice becomes their sum. */
static bool run_side_by_side(struct insert_rack *rack, struct effect_slice slice) {
    _Alignas(SIMD_ALIGNMENT) float input[EFFECT_MAX_ROWS][MIX_MAX_SLICE];
    _Alignas(SIMD_ALIGNMENT) float rows[EFFECT_MAX_ROWS][MIX_MAX_SLICE];
    size_t bytes = slice.frames * sizeof(float);
    struct gain_span replaced = ramp_span(&rack->replaced, slice.frames);
    bool sounds = !slice.silent;
    float *copies[EFFECT_MAX_ROWS];
    for (int i = 0; i < slice.rows; i++) {
        struct blend_target plain =
            blend_line(slice.channels[i], 1 - replaced.from, 1 - replaced.to, slice.frames);
        memcpy(input[i], slice.channels[i], bytes);
        slice.blend->scale(input[i], slice.frames, &plain);
    }
    for (struct insert_chain *chain = rack->newest; chain; chain = chain->older) {
        for (int i = 0; i < slice.rows; i++) copies[i] = memcpy(rows[i], input[i], bytes);
        struct effect_slice own = slice;
        own.channels = copies;
        if (!insert_chain_process(chain, own)) continue;
        sounds = true;
        for (int i = 0; i < chain->channels + chain->uses_send; i++)
            slice.blend->add(rows[i], slice.frames,
                             &(struct blend_target){.out = slice.channels[i], .gain = 1}, 1);
    }
    return sounds;
}

bool insert_rack_process(struct insert_rack *rack, struct effect_slice slice,
                         struct mailbox *mailbox) {
    struct insert_chain *running = current(rack);
    if (running && !running->older && !rack->replaced.frames)
        return insert_chain_process(running, slice);
    bool sounds = run_side_by_side(rack, slice);
    retire_finished(rack, mailbox);
    return sounds;
}

float insert_rack_gain_db(const struct insert_rack *rack) {
    return current(rack) ? insert_chain_gain_db(current(rack)) : 0;
}

void insert_rack_empty(struct insert_rack *rack, struct mailbox *mailbox) {
    retire(&rack->waiting, mailbox);
    while (rack->newest) retire(&rack->newest, mailbox);
}
