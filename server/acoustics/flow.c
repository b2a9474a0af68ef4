/* Keeps the flow up to date as meshes and the listener move. */
#include "acoustics/flow_state.h"

enum { LISTENER_CHAINS = 512, RENEWED_IN_RUN = LISTENER_CHAINS / 4 };
enum { MOST_DEFERRALS = 2 };
/* Metres: a listener who has moved further has leapt. */
static const float LEAP = 2.5f;
/* Metres: a mesh that moves so near to the listener is followed in every tick. */
static const float CLOSE_BY = 5;

struct flow *flow_create(void) {
    return calloc(1, sizeof(struct flow));
}

void flow_clear(struct flow *flow) {
    for (int slot = 0; slot < flow->node_count; slot++) flow_drop_node(flow, slot);
    spread_clear(&flow->listener);
    flow->node_count = flow->stale_chains = flow->deferred.count = 0;
    flow->is_whole = true;
    flow->lingers_anywhere = false;
}

void flow_destroy(struct flow *flow) {
    if (flow) flow_clear(flow);
    free(flow);
}

bool flow_is_settled(const struct flow *flow) {
    return flow->is_whole && !flow->stale_chains && !flow->deferred.count;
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

/* A mesh that creeps along far from the listener is caught up with every few ticks, and at rest. */
static bool mend_when_due(struct flow *flow, struct staleness staleness, vec3 listener,
                          bool refine) {
    const struct changes *changes = staleness.changes;
    flow->deferrals += refine && changes->count;
    bool is_due = changes->everything || staleness.spaces_ended || staleness.window_moved ||
                  (refine && !changes->count) || flow->deferrals > MOST_DEFERRALS;
    for (const struct changed_box *box = changes->boxes; box < changes->boxes + changes->count;
         box++)
        is_due |= box->is_abrupt ||
                  vec3_distance(listener, bounds_nearest(&box->bounds, listener)) < CLOSE_BY;
    changes_add(&flow->deferred, changes);
    if (!is_due) return false;
    staleness.changes = &flow->deferred;
    bool has_changed = mend_spaces(flow, &staleness);
    flow->deferred = (struct changes){0};
    flow->deferrals = 0;
    return has_changed;
}

/* A listener who walks renews some of the chains in each run, so the flow changes smoothly. */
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
    bool has_changed = spread_mend(spread, &flow->atlas, staleness) || home != spread->home;
    if (!flow->stale_chains || !refine) return has_changed;
    spread_retrace(spread, &flow->atlas, flow->next_renewed, RENEWED_IN_RUN);
    flow->next_renewed = (flow->next_renewed + RENEWED_IN_RUN) % LISTENER_CHAINS;
    flow->stale_chains -= RENEWED_IN_RUN;
    return true;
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
    bool has_changed = mend_when_due(flow, staleness, listener, refine) || !flow->is_whole;
    has_changed |= follow_listener(flow, &staleness, listener, refine);
    if (has_changed) flow_solve(flow);
    return has_changed;
}
