#include "acoustics/tally.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TRANSFERS = 128 };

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

void tally_chain(struct spread *spread, struct chain *chain, int sign) {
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
    spread->kept = reflected / tally->incident[OCTAVE_1_KHZ];
    spread->radiance = 16 * PI_F / spread->area * (deposited > 0 ? reflected / deposited : 1);
}

static vec3 read_account(const struct account *account, double share, float energy[OCTAVES]) {
    for (int octave = 0; octave < OCTAVES; octave++)
        energy[octave] = MAX(account->energy[octave] * share, 0);
    return (vec3){account->flow[0] * share, account->flow[1] * share, account->flow[2] * share};
}

void tally_add_up(struct spread *spread, const struct atlas *atlas) {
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

struct tally *tally_create(void) {
    return calloc(1, sizeof(struct tally));
}

void tally_destroy(struct tally *tally) {
    if (tally) free(tally->accounts);
    free(tally);
}
