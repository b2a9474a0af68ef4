/* A bus's inserts on the audio thread: the chain that it runs, and older ones that are fading out
 * or ringing out. A zeroed rack is empty. Chains that are done with go back through `mailbox`. */
#pragma once

#include "mix/effects/insert_chain.h"

struct insert_rack {
    struct insert_chain *newest;  /* the others follow by `older` */
    struct insert_chain *waiting; /* for its impulse responses, to become the newest */
    struct effect_glide waiting_glide;
    bool is_cleared;      /* the list is now empty, so even the newest is on its way out */
    struct ramp replaced; /* how much of the plain signal the chains stand in for */
};

static inline bool insert_rack_is_used(const struct insert_rack *rack) {
    return rack->newest || rack->waiting || rack->replaced.frames;
}

/* Takes over `chain`, or only its values if the rack has one of the same types. */
void insert_rack_set(struct insert_rack *rack, struct insert_chain *chain,
                     struct effect_glide glide, struct mailbox *mailbox);

/* For a rack with a waiting chain. Call before any bus of the slice is mixed, so that the chain's
 * side chains are measured from its first frame. */
void insert_rack_take_ready(struct insert_rack *rack, uint32_t quick, struct mailbox *mailbox);

/* Returns false if the slice is silent afterwards. */
bool insert_rack_process(struct insert_rack *rack, struct effect_slice slice,
                         struct mailbox *mailbox);

/* What the compressors of the present list do to the level now. */
float insert_rack_gain_db(const struct insert_rack *rack);

/* Sends every chain back. */
void insert_rack_empty(struct insert_rack *rack, struct mailbox *mailbox);
