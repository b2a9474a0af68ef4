/* Progressive radiosity: each space in turn passes on the energy that it has been given, until next
 * to none is left. A space is sampled when energy first reaches it. */
#include "acoustics/flow_state.h"

enum { FIRST_CHAINS = 48, MOST_CHAINS = 2048, MOST_CHAINS_IN_ALL = 120000, RAYS_PER_CHAIN = 10 };
enum { MAX_SWEEPS = 40 };
/* Chains to the square metre: in the spaces whose tails are heard most plainly, and in the rest. */
static const float DENSE = 5, SPARSE = 2.5f;
/* A space that loses this share of its first rays to the sky is open ground. */
static const float OPEN_GROUND = 0.45f;
/* A space lingers if sound goes so many times as far in it as at home, and at least so many metres,
 * before it has died away. */
static const float LINGERING = 1.7f, LEAST_LINGERING = 100;
/* Fainter energy than this is not passed on; nor is this share of what a space already has. */
static const float FAINTEST[FLOW_PARTS] = {6e-8f, 4e-7f}, NEGLIGIBLE = 0.02f;

void flow_drop_node(struct flow *flow, int slot) {
    if (!flow->nodes[slot]) return;
    flow->chain_count -= flow->nodes[slot]->spread.chain_count;
    spread_clear(&flow->nodes[slot]->spread);
    free(flow->nodes[slot]);
    flow->nodes[slot] = NULL;
}

const struct spread *flow_spread(const struct flow *flow, uint32_t space) {
    const struct node *node = find_node(flow, space);
    return node && node->spread.chain_count ? &node->spread : NULL;
}

const struct arrival *flow_from(const struct flow *flow, uint32_t space) {
    const struct node *node = find_node(flow, space);
    return node && node->solution == flow->solution ? node->heard : NULL;
}

void flow_room_decay(const struct flow *flow, const struct spread *spread, float meters[OCTAVES]) {
    float area = 0, losses[OCTAVES] = {0};
    for (int i = 0; spread->escapes < OPEN_GROUND && i < flow->reached_count; i++) {
        const struct spread *other = flow_spread(flow, flow->reached[i]);
        if (!other || other->escapes >= OPEN_GROUND ||
            !spaces_share_room(flow->atlas.spaces, spread->home, other->home))
            continue;
        area += other->area;
        for (int octave = 0; octave < OCTAVES; octave++)
            losses[octave] += other->area / other->decay_meters[octave];
    }
    for (int octave = 0; octave < OCTAVES; octave++)
        meters[octave] = area > 0 ? area / losses[octave] : spread->decay_meters[octave];
}

bool flow_lingers_in(const struct flow *flow, uint32_t space) {
    const struct node *node = find_node(flow, space);
    return node && node->solution == flow->solution && node->lingers;
}

bool flow_lingers_anywhere(const struct flow *flow) {
    return flow->lingers_anywhere;
}

uint32_t flow_home(const struct flow *flow) {
    return flow->listener.home;
}

/* The chains are as dense on all walls, so that a door is sampled as well from a hall as from a
 * closet. Open ground needs few. */
static void fill_space(struct spread *spread, const struct atlas *atlas, float density) {
    int wanted = world_afford(atlas->air->world, MIN(spread->area * density, MOST_CHAINS));
    if (wanted > spread->chain_count && spread->escapes < OPEN_GROUND)
        spread_grow(spread, atlas, wanted);
}

bool flow_sample_space(struct spread *spread, const struct atlas *atlas, const struct space *space,
                       bool absorbs_in_air) {
    *spread = (struct spread){.home = space->id, .absorbs_in_air = absorbs_in_air};
    if (!spread_grow(spread, atlas, FIRST_CHAINS)) return false;
    fill_space(spread, atlas, SPARSE);
    return true;
}

static struct node *reach(struct flow *flow, uint32_t space) {
    struct node *node = find_node(flow, space);
    if (node && node->solution == flow->solution) return node;
    if (!spaces_find(flow->atlas.spaces, space)) return NULL;
    if (!node) {
        node = flow->nodes[space % MAX_SPACES] = calloc(1, sizeof *node);
        if (!node) return NULL;
        node->spread.home = space;
        flow->node_count = MAX(flow->node_count, (int)(space % MAX_SPACES) + 1);
    }
    node->solution = flow->solution, node->lingers = false;
    memset(node->heard, 0, sizeof node->heard);
    memset(node->waiting, 0, sizeof node->waiting);
    memset(node->best_feed, 0, sizeof node->best_feed);
    flow->reached[flow->reached_count++] = space;
    return node;
}

static float radiance_of(const struct flow *flow, const struct node *node) {
    const float typical_gain = 8; /* by a room that has not been sampled yet */
    if (node->spread.chain_count) return node->spread.radiance;
    const struct space *space = &flow->atlas.spaces->slots[node->spread.home % MAX_SPACES];
    return typical_gain * 16 * PI_F / (space->wall_count * LATTICE_STEP * LATTICE_STEP);
}

/* About how loud a source in the space will be, going by what waits there. */
static float promise_of(const struct flow *flow, const struct node *node) {
    return radiance_of(flow, node) * (node->waiting[FLOW_NEAR].energy[OCTAVE_1_KHZ] +
                                      node->waiting[FLOW_FAR].energy[OCTAVE_1_KHZ]);
}

/* Takes the chains of spaces that are no longer reached, or are far fainter than the newcomer. */
static bool has_room(struct flow *flow, const struct node *newcomer) {
    float faint = 0.01f * promise_of(flow, newcomer);
    for (int slot = 0; slot < flow->node_count && flow->chain_count > MOST_CHAINS_IN_ALL; slot++) {
        struct node *node = flow->nodes[slot];
        if (!node || node->solution == flow->solution ||
            (node->solution + 1 == flow->solution && node->loudness >= faint))
            continue;
        flow_drop_node(flow, slot);
    }
    return flow->chain_count <= MOST_CHAINS_IN_ALL;
}

static bool is_sampled(struct flow *flow, struct node *node) {
    struct spread *spread = &node->spread;
    int before = spread->chain_count;
    bool wants_more = !node->is_dense && (node->lingers || spread->home == flow_home(flow));
    if (before && !wants_more) return true;
    if (flow->air->rays_left <= 0) flow->is_whole = false;
    if (flow->air->rays_left <= 0 || flow->air->world->abandoned || !has_room(flow, node))
        return before;
    if (!before)
        flow_sample_space(spread, &flow->atlas, spaces_find(flow->atlas.spaces, spread->home),
                          flow->absorbs_in_air);
    node->is_dense = wants_more && spread->chain_count;
    if (node->is_dense) fill_space(spread, &flow->atlas, DENSE);
    flow->chain_count += spread->chain_count - before;
    flow->air->rays_left -= (int64_t)(spread->chain_count - before) * RAYS_PER_CHAIN;
    return spread->chain_count;
}

static float decay_meters(const struct flow *flow, uint32_t space) {
    const struct spread *spread = flow_spread(flow, space);
    return spread ? spread->decay_meters[OCTAVE_1_KHZ] : 0;
}

static inline void feed(struct node *to, enum flow_part part, const struct arrival *from,
                        const float *restrict shares) {
    struct arrival *waiting = &to->waiting[part];
    float energy[OCTAVES];
    for (int octave = 0; octave < OCTAVES; octave++)
        energy[octave] = from->energy[octave] * shares[octave];
    for (int octave = 0; octave < OCTAVES; octave++) waiting->energy[octave] += energy[octave];
    waiting->flow = vec3_add_scaled(waiting->flow, from->flow, shares[OCTAVE_1_KHZ]);
    if (energy[OCTAVE_1_KHZ] <= to->best_feed[part]) return;
    to->best_feed[part] = energy[OCTAVE_1_KHZ];
    waiting->ring = from->ring;
}

static bool has_enough_waiting(const struct flow *flow, const struct node *node) {
    const int bass = 1;
    float radiance = radiance_of(flow, node);
    for (int part = 0; part < FLOW_PARTS; part++) {
        const float *waiting = node->waiting[part].energy, *heard = node->heard[part].energy;
        float least = FAINTEST[part];
        if (radiance * waiting[OCTAVE_1_KHZ] > MAX(least, NEGLIGIBLE * heard[OCTAVE_1_KHZ]) ||
            (part == FLOW_NEAR && radiance * waiting[bass] > MAX(least, NEGLIGIBLE * heard[bass])))
            return true;
    }
    return false;
}

/* In a space that lingers, the near part joins the far one. Returns what did. */
static struct arrival note_lingering(struct flow *flow, struct node *node) {
    const struct spread *spread = &node->spread;
    float at_home = decay_meters(flow, flow_home(flow));
    node->lingers = spread->escapes < OPEN_GROUND &&
                    !spaces_share_room(flow->atlas.spaces, spread->home, flow_home(flow)) &&
                    spread->decay_meters[OCTAVE_1_KHZ] > MAX(LINGERING * at_home, LEAST_LINGERING);
    if (!node->lingers || !(node->waiting[FLOW_NEAR].energy[OCTAVE_1_KHZ] > 0))
        return (struct arrival){0};
    static const float all[OCTAVES] = {1, 1, 1, 1, 1, 1, 1, 1};
    flow->lingers_anywhere = true;
    struct arrival joined = node->waiting[FLOW_NEAR];
    feed(node, FLOW_FAR, &joined, all);
    node->waiting[FLOW_NEAR] = (struct arrival){0};
    return joined;
}

/* Takes what is waiting, with all that the space's own walls give back of it. */
static struct arrival take_waiting(struct flow *flow, struct node *node, enum flow_part part) {
    const float most_staying = 0.998f;
    const struct spread *spread = &node->spread;
    struct arrival taken = node->waiting[part], *heard = &node->heard[part];
    node->waiting[part] = (struct arrival){.ring = taken.ring};
    float gains[OCTAVES];
    for (int octave = 0; octave < OCTAVES; octave++) {
        gains[octave] = 1 / (1 - MIN(spread->stays[octave], most_staying));
        taken.energy[octave] *= gains[octave];
        heard->energy[octave] += spread->radiance * taken.energy[octave];
    }
    bool is_home = spread->home == flow_home(flow);
    /* What the listener's own walls scatter arrives from all round. */
    taken.flow = vec3_scale(taken.flow, is_home && part == FLOW_NEAR ? 0 : gains[OCTAVE_1_KHZ]);
    heard->flow = vec3_add_scaled(heard->flow, taken.flow, spread->radiance);
    if (!is_home && spread->decay_meters[OCTAVE_1_KHZ] >= decay_meters(flow, taken.ring))
        taken.ring = spread->home;
    heard->ring = taken.ring;
    return taken;
}

/* What the walls round a doorway throw straight back has not lingered, whatever space they are in.
 */
static void feed_home(struct node *home, const struct transfer *transfer, struct arrival far,
                      const struct arrival *newly_joined) {
    const float close_by = 0.01f;
    for (int octave = 0; transfer->open[OCTAVE_1_KHZ] > close_by && octave < OCTAVES; octave++)
        far.energy[octave] = MAX(far.energy[octave] - newly_joined->energy[octave], 0);
    feed(home, FLOW_FAR, &far, transfer->open);
}

static void pass_on(struct flow *flow, struct node *node) {
    struct arrival joined = note_lingering(flow, node);
    struct arrival near = take_waiting(flow, node, FLOW_NEAR);
    struct arrival far = take_waiting(flow, node, FLOW_FAR);
    bool has_near = near.energy[0] + near.energy[OCTAVE_1_KHZ] > 0;
    bool has_far = far.energy[0] + far.energy[OCTAVE_1_KHZ] > 0;
    const struct transfer *transfer = node->spread.transfers;
    flow->work += node->spread.transfer_count;
    for (int i = 0; i < node->spread.transfer_count; i++, transfer++) {
        struct node *to = find_node(flow, transfer->space);
        if (!to || to->solution != flow->solution) to = reach(flow, transfer->space);
        if (!to) continue;
        if (has_near) feed(to, FLOW_NEAR, &near, transfer->open);
        if (transfer->space == flow_home(flow))
            feed_home(to, transfer, far, &joined);
        else if (has_far)
            feed(to, FLOW_FAR, &far, transfer->open);
        if (transfer->through[0] == 0) continue;
        if (has_near) feed(to, FLOW_FAR, &near, transfer->through);
        if (has_far) feed(to, FLOW_FAR, &far, transfer->through);
    }
}

static void set_out(struct flow *flow) {
    struct node *home = reach(flow, flow_home(flow));
    if (home) is_sampled(flow, home);
    const struct transfer *transfer = flow->listener.transfers;
    for (int i = 0; i < flow->listener.transfer_count; i++, transfer++) {
        struct node *to = reach(flow, transfer->space);
        if (!to) continue;
        memcpy(to->waiting[FLOW_NEAR].energy, transfer->open, sizeof transfer->open);
        memcpy(to->waiting[FLOW_FAR].energy, transfer->through, sizeof transfer->through);
        to->waiting[FLOW_NEAR].flow = transfer->open_flow;
        to->waiting[FLOW_FAR].flow = transfer->through_flow;
    }
}

void flow_solve(struct flow *flow) {
    flow->solution++;
    flow->reached_count = flow->work = flow->lag = 0;
    flow->is_whole = true;
    flow->lingers_anywhere = false;
    set_out(flow);
    bool goes_on = true;
    /* The loudest spaces are sampled first, in case the rays or the room for chains run out. */
    float urgent = 1e-3f;
    for (int sweep = 0; goes_on && sweep < MAX_SWEEPS; sweep++, urgent /= 4) {
        goes_on = false;
        for (int i = 0; i < flow->reached_count; i++) {
            struct node *node = find_node(flow, flow->reached[i]);
            if (!has_enough_waiting(flow, node)) continue;
            bool waits = !node->spread.chain_count && promise_of(flow, node) < urgent;
            if (!waits && !is_sampled(flow, node)) continue;
            if (!waits) pass_on(flow, node);
            goes_on = true;
        }
    }
    for (int i = 0; i < flow->reached_count; i++) {
        struct node *node = find_node(flow, flow->reached[i]);
        node->loudness = node->heard[FLOW_NEAR].energy[OCTAVE_1_KHZ] +
                         node->heard[FLOW_FAR].energy[OCTAVE_1_KHZ];
    }
}
