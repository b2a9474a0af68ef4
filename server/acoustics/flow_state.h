/* The inside of `struct flow`: flow.c keeps its chains up to date, and flow_solve.c finds where the
 * energy goes. */
#pragma once

#include "acoustics/flow.h"

struct node {
    struct spread spread;
    uint32_t solution; /* in which the rest was last set */
    float loudness;    /* of a source in it, at 1 kHz, in the last whole solution that reached it */
    bool lingers;
    bool is_dense; /* it has all the chains that it can get */
    struct arrival heard[FLOW_PARTS];
    struct arrival waiting[FLOW_PARTS]; /* scattered from its walls, and not yet passed on */
    float best_feed[FLOW_PARTS];        /* the one that gave `waiting` its ring */
};

struct flow {
    struct atlas atlas;
    struct air *air;
    uint32_t reshapes, moves, shifts; /* of the spaces, as last seen */
    bool absorbs_in_air;
    int chain_count; /* of all spaces */

    struct spread listener;
    int next_renewed, stale_chains;
    int lag;  /* the ticks for which the solution has been behind the chains, plus 1; or 0 */
    int work; /* of the last solution, in transfers */

    uint32_t solution;
    bool is_whole; /* no space that it reached is still to be sampled */
    bool lingers_anywhere;
    int reached_count;
    uint32_t reached[MAX_SPACES];
    int node_count;
    struct node *nodes[MAX_SPACES]; /* by slot; made when first reached */
};

static inline struct node *find_node(const struct flow *flow, uint32_t space) {
    struct node *node = flow->nodes[space % MAX_SPACES];
    return node && node->spread.home == space ? node : NULL;
}

void flow_drop_node(struct flow *flow, int slot);
void flow_solve(struct flow *flow);
