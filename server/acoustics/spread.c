#include "acoustics/spread.h"

#include <stdlib.h>
#include <string.h>

#include "acoustics/directions.h"

enum { CHAIN_HITS = 5, MAX_TRANSFERS = 128 };
/* One in so many hits is followed through a wall that loses more than STOUT_DB. */
enum { STOUT_ODDS = 4 };
static const float STOUT_DB = 35;
/* Metres for which a ray that escapes is watched for meshes that get in its way. */
static const float ESCAPE = 100;
static const float FAINTEST = 1e-4f;

struct deposit {
    uint32_t space;
    float energy[OCTAVES];
};

struct chain {
    int count;                   /* of its rays */
    bool escapes;                /* the last one does */
    bool stays_in_room;          /* the first one does */
    vec3 points[CHAIN_HITS + 1]; /* where each sets out, and where the last ends */
    vec3 behind[CHAIN_HITS];     /* where it lands if it goes through, else its own end */
    float slant;                 /* the area of the wall at its start, for each blocked link */
    float incident[OCTAVES];     /* summed over its rays */
    struct deposit on[CHAIN_HITS], through[CHAIN_HITS];
};

/* The chains of any run of indices set out evenly from all the space's walls. */
static void launch_from_wall(const struct atlas *atlas, const struct space *space, uint32_t index,
                             struct random *random, struct ray *ray, float *slant) {
    const uint32_t golden_ratio = 2654435769u;
    uint32_t wall = (uint64_t)(index * golden_ratio) * space->wall_count >> 32;
    struct cell *const *cell = atlas->spaces->cells + space->first_cell;
    for (; wall >= (*cell)->wall_count; cell++) wall -= (*cell)->wall_count;
    int link = (*cell)->brick->walls[(*cell)->first_wall + wall];
    struct ray toward = {brick_position((*cell)->brick, link / 8),
                         vec3_scale(axis_vector(link % 8 / 2), link % 2 ? 1 : -1),
                         1.01f * LATTICE_STEP};
    struct hit hit;
    if (!world_hit(atlas->air->world, &toward, &hit)) {
        *ray = (struct ray){toward.origin, direction_spread(index), INFINITY};
        return;
    }
    *slant = -vec3_dot(hit.normal, toward.direction);
    *ray = (struct ray){world_leave(atlas->air->world, &toward, &hit),
                        direction_scattered(random, hit.normal), INFINITY};
}

/* No more goes through a wall than it absorbs. */
static void pass_through(const struct spread *spread, const struct atlas *atlas,
                         const struct ray *ray, const struct landing *front, const float *energy,
                         struct random *random, struct chain *chain) {
    const struct material *material = front->hit.material;
    float odds = material->loss[OCTAVE_1_KHZ] > STOUT_DB ? STOUT_ODDS : 1, passed[OCTAVES];
    struct landing behind;
    if (!landing_may_pass(material) || random_between(random, 0, odds) > 1 ||
        !landing_behind(atlas, ray, front, &behind, passed))
        return;
    struct deposit *deposit = &chain->through[chain->count];
    deposit->space = behind.space;
    for (int octave = 0; octave < OCTAVES; octave++)
        deposit->energy[octave] = energy[octave] * odds * behind.hit.material->kept[octave] *
                                  MIN(passed[octave], 1 - material->kept[octave]);
    if (spread->absorbs_in_air) air_absorb(deposit->energy, behind.hit.distance);
    chain->behind[chain->count] = behind.point;
}

/* Returns the most energy that goes on in any octave. */
static float deposit_on(const struct landing *landing, float *energy, struct chain *chain) {
    const struct material *material = landing->hit.material;
    float scattered = chain->count == CHAIN_HITS - 1 ? 1 : material->scattering, most = 0;
    struct deposit *deposit = &chain->on[chain->count];
    deposit->space = landing->space;
    for (int octave = 0; octave < OCTAVES; octave++) {
        deposit->energy[octave] = energy[octave] * material->kept[octave] * scattered;
        energy[octave] *= material->kept[octave] * (1 - scattered);
        most = MAX(most, energy[octave]);
    }
    return most;
}

static void trace_chain(struct spread *spread, const struct atlas *atlas, int index) {
    struct chain *chain = &spread->chains[index];
    struct random random = {index};
    struct ray ray = {spread->listener, direction_spread(index), INFINITY};
    *chain = (struct chain){0};
    if (!spread->is_listeners)
        launch_from_wall(atlas, spaces_find(atlas->spaces, spread->home), index, &random, &ray,
                         &chain->slant);
    struct bounds bounds = {ray.origin, ray.origin};
    chain->points[0] = ray.origin;
    float energy[OCTAVES] = {1, 1, 1, 1, 1, 1, 1, 1}, left = 1;
    struct landing landing = {.space = spread->home};
    for (; left > FAINTEST && !chain->escapes; chain->count++) {
        chain->escapes = !landing_find(atlas, &ray, landing.space, &landing);
        if (chain->escapes) landing.point = vec3_add_scaled(ray.origin, ray.direction, ESCAPE);
        chain->points[chain->count + 1] = chain->behind[chain->count] = landing.point;
        for (int octave = 0; octave < OCTAVES; octave++) chain->incident[octave] += energy[octave];
        if (!chain->escapes) {
            if (spread->absorbs_in_air) air_absorb(energy, landing.hit.distance);
            pass_through(spread, atlas, &ray, &landing, energy, &random, chain);
            left = deposit_on(&landing, energy, chain);
            ray.origin = landing.point;
            ray.direction = direction_mirrored(ray.direction, landing.hit.normal);
        }
        bounds_include(&bounds, landing.point);
        bounds_include(&bounds, chain->behind[chain->count]);
    }
    chain->stays_in_room = spaces_share_room(atlas->spaces, spread->home, chain->on[0].space);
    spread->chain_bounds[index] = bounds;
    spread->bounds = bounds_join(spread->bounds, &bounds);
}

/* ---- Adding up ---- */

/* What the chains leave in one space, by air or through a wall. */
struct account {
    int count; /* of its deposits */
    double energy[OCTAVES], flow[3];
};

/* Running sums, so that a chain that is traced again costs no more than itself. They are doubles
 * because chains are taken out of them as well. */
struct tally {
    int count;
    uint32_t spaces[MAX_TRANSFERS];
    struct account (*accounts)[2]; /* for each of those: open, and through */
    double incident[OCTAVES], deposited[OCTAVES];
    double slants, meters;
    int paths, escapes;
};

/* -1 if there is no room. */
static int account_of(struct tally *tally, uint32_t space, bool may_open) {
    enum { GROWTH = 8 };
    int index = -1;
    for (int i = 0; i < tally->count; i++) {
        if (tally->spaces[i] == space) return i;
        if (!tally->accounts[i][0].count && !tally->accounts[i][1].count) index = i;
    }
    if (!may_open || (index < 0 && tally->count == MAX_TRANSFERS)) return -1;
    if (index < 0 && tally->count % GROWTH == 0) {
        void *grown = realloc(tally->accounts, (tally->count + GROWTH) * sizeof *tally->accounts);
        if (!grown) return -1;
        tally->accounts = grown;
    }
    if (index < 0) index = tally->count++;
    tally->spaces[index] = space;
    memset(tally->accounts[index], 0, sizeof *tally->accounts);
    return index;
}

/* `sign` is 1 to put it in, and -1 to take it out. One that finds no room loses its space. */
static void tally_deposit(struct tally *tally, struct deposit *deposit, bool is_through,
                          vec3 departure, int sign) {
    int index = deposit->space == NO_SPACE ? -1 : account_of(tally, deposit->space, sign > 0);
    if (index < 0) {
        deposit->space = NO_SPACE;
        return;
    }
    struct account *account = &tally->accounts[index][is_through];
    account->count += sign;
    for (int octave = 0; octave < OCTAVES; octave++)
        account->energy[octave] += sign * deposit->energy[octave];
    float flow[3];
    vec3_store(flow, vec3_scale(departure, sign * deposit->energy[OCTAVE_1_KHZ]));
    for (int axis = 0; axis < 3; axis++) account->flow[axis] += flow[axis];
    if (!account->count) *account = (struct account){0};
}

static void tally_chain(struct spread *spread, struct chain *chain, int sign) {
    struct tally *tally = spread->tally;
    vec3 first_ray = vec3_sub(chain->points[1], chain->points[0]);
    vec3 departure = spread->is_listeners ? vec3_unit(first_ray) : (vec3){0};
    for (int i = 0; i < chain->count; i++) {
        tally_deposit(tally, &chain->on[i], false, departure, sign);
        tally_deposit(tally, &chain->through[i], true, departure, sign);
    }
    if (spread->is_listeners) return;
    for (int i = 0; i < chain->count; i++)
        for (int octave = 0; octave < OCTAVES; octave++)
            tally->deposited[octave] += sign * chain->on[i].energy[octave];
    for (int octave = 0; octave < OCTAVES; octave++)
        tally->incident[octave] += sign * chain->incident[octave];
    tally->slants += sign * chain->slant;
    tally->escapes += sign * (chain->escapes && chain->count == 1);
    if (!chain->stays_in_room) return;
    tally->meters += sign * vec3_length(first_ray);
    tally->paths += sign;
}

static void renew_chain(struct spread *spread, const struct atlas *atlas, int index) {
    tally_chain(spread, &spread->chains[index], -1);
    trace_chain(spread, atlas, index);
    tally_chain(spread, &spread->chains[index], 1);
}

/* By Eyring's formula, with whatever the chains lost for absorption. */
static void describe_space(struct spread *spread, const struct tally *tally,
                           const struct space *space) {
    const float least_loss = 0.002f, most_loss = 0.99f;
    float count = spread->chain_count;
    spread->area = MAX(space->wall_count * LATTICE_STEP * LATTICE_STEP * tally->slants / count, 1);
    /* A room's mean free path is 4 V / S. Out of doors V means nothing, and the rays must tell. */
    float flown = tally->paths ? tally->meters / tally->paths : sqrtf(spread->area);
    float of_room = 4 * space->room_depth * space->wall_count / spread->area;
    spread->free_path = MIN(of_room, 1.3f * flown);
    for (int octave = 0; octave < OCTAVES; octave++) {
        float loss = (count - tally->deposited[octave]) / tally->incident[octave];
        spread->decay_meters[octave] =
            spread->free_path * logf(1e-6f) / log1pf(-clampf(loss, least_loss, most_loss));
    }
    float deposited = tally->deposited[OCTAVE_1_KHZ];
    float reflected = tally->incident[OCTAVE_1_KHZ] - count + deposited;
    spread->radiance = 16 * PI_F / spread->area * (deposited > 0 ? reflected / deposited : 1);
}

static vec3 read_account(const struct account *account, double share, float energy[OCTAVES]) {
    for (int octave = 0; octave < OCTAVES; octave++)
        energy[octave] = MAX(account->energy[octave] * share, 0);
    return (vec3){account->flow[0] * share, account->flow[1] * share, account->flow[2] * share};
}

static void add_up(struct spread *spread, const struct atlas *atlas) {
    const struct tally *tally = spread->tally;
    double share = 1.0 / spread->chain_count;
    spread->escapes = share * tally->escapes;
    if (!spread->is_listeners)
        describe_space(spread, tally, spaces_find(atlas->spaces, spread->home));
    memset(spread->stays, 0, sizeof spread->stays);
    free(spread->transfers);
    spread->transfers = malloc((tally->count + 1) * sizeof *spread->transfers);
    spread->transfer_count = 0;
    for (int i = 0; spread->transfers && i < tally->count; i++) {
        const struct account *open = &tally->accounts[i][0], *through = &tally->accounts[i][1];
        struct transfer transfer = {.space = tally->spaces[i]};
        transfer.open_flow = read_account(open, share, transfer.open);
        transfer.through_flow = read_account(through, share, transfer.through);
        if (transfer.space == spread->home && !spread->is_listeners)
            memcpy(spread->stays, transfer.open, sizeof spread->stays);
        else if (open->count || through->count)
            spread->transfers[spread->transfer_count++] = transfer;
    }
}

bool spread_grow(struct spread *spread, const struct atlas *atlas, int chain_count) {
    struct chain *chains = realloc(spread->chains, chain_count * sizeof *chains);
    if (chains) spread->chains = chains;
    struct bounds *bounds = realloc(spread->chain_bounds, chain_count * sizeof *bounds);
    if (bounds) spread->chain_bounds = bounds;
    if (!spread->tally) spread->tally = calloc(1, sizeof *spread->tally);
    if (!chains || !bounds || !spread->tally) return false;
    if (!spread->chain_count) spread->bounds = BOUNDS_EMPTY;
    for (; spread->chain_count < chain_count; spread->chain_count++) {
        trace_chain(spread, atlas, spread->chain_count);
        tally_chain(spread, &spread->chains[spread->chain_count], 1);
    }
    add_up(spread, atlas);
    return true;
}

void spread_clear(struct spread *spread) {
    if (spread->tally) free(spread->tally->accounts);
    free(spread->tally);
    free(spread->chains);
    free(spread->chain_bounds);
    free(spread->transfers);
    *spread = (struct spread){0};
}

void spread_retrace(struct spread *spread, const struct atlas *atlas, int first, int count) {
    for (int i = 0; i < count; i++) renew_chain(spread, atlas, (first + i) % spread->chain_count);
    add_up(spread, atlas);
}

/* ---- Mending ---- */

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
    if (has_changed) add_up(spread, atlas);
    return has_changed;
}
