#include "acoustics/spread.h"

#include <stdlib.h>

#include "acoustics/tally.h"

static void renew_chain(struct spread *spread, const struct atlas *atlas, int index) {
    tally_chain(spread, &spread->chains[index], -1);
    chain_trace(spread, atlas, index);
    tally_chain(spread, &spread->chains[index], 1);
}

bool spread_grow(struct spread *spread, const struct atlas *atlas, int chain_count) {
    struct chain *chains = realloc(spread->chains, chain_count * sizeof *chains);
    if (chains) spread->chains = chains;
    struct bounds *bounds = realloc(spread->chain_bounds, chain_count * sizeof *bounds);
    if (bounds) spread->chain_bounds = bounds;
    if (!spread->tally) spread->tally = tally_create();
    if (!chains || !bounds || !spread->tally) return false;
    if (!spread->chain_count) spread->bounds = BOUNDS_EMPTY;
    for (; spread->chain_count < chain_count; spread->chain_count++) {
        chain_trace(spread, atlas, spread->chain_count);
        tally_chain(spread, &spread->chains[spread->chain_count], 1);
    }
    tally_add_up(spread, atlas);
    return true;
}

void spread_clear(struct spread *spread) {
    tally_destroy(spread->tally);
    free(spread->chains);
    free(spread->chain_bounds);
    free(spread->transfers);
    *spread = (struct spread){0};
}

void spread_retrace(struct spread *spread, const struct atlas *atlas, int first, int count) {
    for (int i = 0; i < count; i++) renew_chain(spread, atlas, (first + i) % spread->chain_count);
    tally_add_up(spread, atlas);
}

static bool has_ended(const struct atlas *atlas, uint32_t space) {
    return space != NO_SPACE && !spaces_find(atlas->spaces, space);
}

static bool is_met(const struct chain *chain, const struct changes *changes) {
    for (int i = 0; i < chain->count; i++)
        if (changes_meet_line(changes, chain->points[i], chain->behind[i])) return true;
    return false;
}

static bool is_mislaid(const struct chain *chain, const struct atlas *atlas, bool window_moved) {
    for (int i = 0; i < chain->count - chain->escapes; i++)
        if (has_ended(atlas, chain->on[i].space) || has_ended(atlas, chain->through[i].space) ||
            (window_moved && chain->on[i].space == NO_SPACE))
            return true;
    return false;
}

bool spread_mend(struct spread *spread, const struct atlas *atlas,
                 const struct staleness *staleness) {
    const struct changes *changes = staleness->changes;
    bool may_be_met = changes_overlap(changes, &spread->bounds);
    bool may_be_mislaid = staleness->window_moved, has_changed = false;
    for (int i = 0; staleness->spaces_ended && i < spread->transfer_count; i++)
        may_be_mislaid |= has_ended(atlas, spread->transfers[i].space);
    for (int i = 0; (may_be_met || may_be_mislaid) && i < spread->chain_count; i++) {
        const struct chain *chain = &spread->chains[i];
        if ((changes_overlap(changes, &spread->chain_bounds[i]) && is_met(chain, changes)) ||
            (may_be_mislaid && is_mislaid(chain, atlas, staleness->window_moved))) {
            renew_chain(spread, atlas, i);
            has_changed = true;
        }
    }
    if (has_changed) tally_add_up(spread, atlas);
    return has_changed;
}
