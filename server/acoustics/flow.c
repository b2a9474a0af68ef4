/* Keeps the flow up to date as meshes and the listener move. */
#include "acoustics/flow_state.h"

enum { LISTENER_CHAINS = 512, RENEWED_IN_RUN = LISTENER_CHAINS / 6 + 1 };
/* Metres: a listener who has moved further has leapt. */
static const float LEAP = 2.5f;

struct flow *flow_create(void) {
    return calloc(1, sizeof(struct flow));
}

void flow_clear(struct flow *flow) {
    for (int slot = 0; slot < flow->node_count; slot++) flow_drop_node(flow, slot);
    spread_clear(&flow->listener);
    flow->node_count = flow->stale_chains = flow->lag = 0;
    flow->is_whole = true;
    flow->lingers_anywhere = false;
}

void flow_destroy(struct flow *flow) {
    if (flow) flow_clear(flow);
    free(flow);
}

bool flow_is_settled(const struct flow *flow) {
    return flow->is_whole && !flow->stale_chains && !flow->lag;
}

static bool mend_spaces(struct flow *flow, const struct staleness *staleness) {
    bool has_changed = false;
    for (int slot = 0; slot < flow->node_count; slot++) {
        struct node *node = flow->nodes[slot];
        if (!node) continue;
        if (!spaces_find(flow->atlas.spaces, node->spread.home)) {
            flow_drop_node(flow, slot);
            has_changed = true;
        } else if (node->spread.chain_count &&
                   spread_mend(&node->spread, &flow->atlas, staleness)) {
            has_changed |= node->solution == flow->solution;
        }
    }
    return has_changed;
}

/* A listener who walks renews some of the chains in each run, so the flow changes smoothly.
 * Returns whether the listener has leapt or is in another space. */
static bool follow_listener(struct flow *flow, const struct staleness *staleness, vec3 listener,
                            bool refine) {
    struct spread *spread = &flow->listener;
    float moved = vec3_distance(listener, spread->listener);
    bool leaps =
        moved > LEAP || (moved > 0 && world_blocks(flow->air->world, listener, spread->listener));
    uint32_t home = spread->home;
    if (moved > 0 || changes_exist(staleness->changes) || !spaces_find(flow->atlas.spaces, home))
        spread->home = cell_space(air_place(flow->air, listener));
    spread->listener = listener;
    spread->is_listeners = true;
    spread->absorbs_in_air = flow->absorbs_in_air;
    if (!spread->chain_count || leaps) {
        flow->stale_chains = 0;
        if (spread->chain_count)
            spread_retrace(spread, &flow->atlas, 0, LISTENER_CHAINS);
        else
            spread_grow(spread, &flow->atlas, LISTENER_CHAINS);
        return true;
    }
    if (moved > 0) flow->stale_chains = LISTENER_CHAINS;
    bool renews = flow->stale_chains && refine;
    if (spread_mend(spread, &flow->atlas, staleness) || renews) flow->lag = MAX(flow->lag, 1);
    if (renews) {
        spread_retrace(spread, &flow->atlas, flow->next_renewed, RENEWED_IN_RUN);
        flow->next_renewed = (flow->next_renewed + RENEWED_IN_RUN) % LISTENER_CHAINS;
        flow->stale_chains = MAX(flow->stale_chains - RENEWED_IN_RUN, 0);
    }
    return home != spread->home;
}

/* While things only creep along, a solution is kept for a few ticks: the dearer, the longer. */
static bool is_solution_due(struct flow *flow, const struct changes *changes, bool refine) {
    enum { WORK_IN_TICK = 12000, LONGEST_LAG = 4 };
    if (!flow->lag) return false;
    bool is_due = changes->everything || (refine && !changes->count && !flow->stale_chains);
    for (int i = 0; i < changes->count; i++) is_due |= changes->boxes[i].is_abrupt;
    flow->lag += refine;
    return is_due || flow->lag > MIN(1 + flow->work / WORK_IN_TICK, LONGEST_LAG);
}

bool flow_update(struct flow *flow, struct air *air, const struct spaces *spaces,
                 const struct changes *changes, const struct conditions *conditions, vec3 listener,
                 bool refine) {
    if (changes->everything || flow->absorbs_in_air != conditions->air) flow_clear(flow);
    flow->air = air;
    flow->atlas = (struct atlas){air, spaces};
    flow->absorbs_in_air = conditions->air;
    struct changes all = *changes;
    spaces_add_shifts(spaces, &flow->shifts, &all);
    struct staleness staleness = {&all, flow->reshapes != spaces->reshapes,
                                  flow->moves != spaces->moves};
    flow->reshapes = spaces->reshapes, flow->moves = spaces->moves;
    if (mend_spaces(flow, &staleness)) flow->lag = MAX(flow->lag, 1);
    bool is_due = follow_listener(flow, &staleness, listener, refine) || !flow->is_whole ||
                  staleness.spaces_ended || is_solution_due(flow, &all, refine);
    if (is_due) flow_solve(flow);
    return is_due;
}
