#include "dsp/time_stretch.h"

#include <stdlib.h>

#include "base/numbers.h"

/* In milliseconds. */
enum {
    SPAN = 20,       /* of a search: one period of the lowest pitch that is kept, 50 Hz */
    COMPARED = 12,   /* of the waveform, on each side of a jump */
    HURRIED_HOP = 3, /* the crossfade that ends just before an attack */
    SHORTEST = 3,    /* a shorter jump would match by being near, and bend the pitch */
    MOST_BACK = 56,  /* the bounds of the ideal jump, at which attacks are no longer spared */
    MOST_FORWARD = 96,
    KEPT_FORWARD = 3, /* of an attack, which a jump must leave alone */
    KEPT_BACK = 13,
    QUIET_BEFORE = SPAN + 1, /* longer than a period, so that a voice's pulses are no attacks */
};

enum { COARSE_RATE = 6000, MOST_COARSE = (SPAN + COMPARED) * 2 * COARSE_RATE / 1000 + 8 };
enum { MOST_BLOCKS = 2 * STRETCH_WINDOW / (STRETCH_HIGHEST_RATE / 1000), LANES = 8 };

#define ATTACK_RISE 8.0f /* in energy */
#define FAINTEST_ATTACK 1e-7f
#define DISTANCE_COST 0.1f      /* in likeness, for missing the ideal by a whole span */
#define LAST_DISTANCE_COST 0.8f /* since what the last jump overshoots by is silence */

static int frames_in(int milliseconds, int rate) {
    return milliseconds * rate / 1000;
}

/* ---- Planning ---- */

static bool goes_forward(const struct stretch_search *search) {
    return search->most > 0;
}

struct stretch_search stretch_plan(struct stretch_goal goal) {
    int rate = goal.rate, span = frames_in(SPAN, rate), shortest = frames_in(SHORTEST, rate);
    int ideal = MAX(-frames_in(MOST_BACK, rate), MIN(goal.ideal, frames_in(MOST_FORWARD, rate)));
    int least = goal.is_last ? ideal : ideal - span / 2;
    if (!goal.is_last && least > 0) least = MAX(least, shortest);
    if (!goal.is_last && least + span < 0) least = MIN(least, -shortest - span);
    least = MAX(MIN(least, goal.most - span), goal.least);
    struct stretch_search search = {.rate = rate,
                                    .ideal = ideal,
                                    .hop = MIN(goal.hop, frames_in(STRETCH_HOP_MS, rate)),
                                    .is_last = goal.is_last,
                                    .least = least,
                                    .most = MIN(least + span, goal.most),
                                    .spares_attacks = ideal == goal.ideal};
    bool may_stay = goal.is_last ? ideal == 0 : least <= 0 && search.most >= 0;
    if (may_stay || search.least > search.most) return search;
    search.first = MIN(least, 0) - frames_in(KEPT_BACK + QUIET_BEFORE + 2, rate);
    search.count = MAX(search.most, 0) + frames_in(COMPARED + 2, rate) - search.first;
    return search;
}

/* ---- Attacks ---- */

/* These two keep several sums, so that they vectorise. */
static float dot(const float *a, const float *b, int count) {
    float sums[LANES] = {0}, sum = 0;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++) sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++) sum += a[i] * b[i];
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

/* The energy of the steps between frames, in which a click stands out over a tone. */
static float treble_energy(const float *frames, int count) {
    float sums[LANES] = {0}, sum = 0;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++) {
            float step = frames[i + lane] - frames[i + lane - 1];
            sums[lane] += step * step;
        }
    for (; i < count; i++) sum += (frames[i] - frames[i - 1]) * (frames[i] - frames[i - 1]);
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

static bool is_attack(const float *energy) {
    float limit = *energy / ATTACK_RISE;
    for (int back = 1; back <= QUIET_BEFORE; back++)
        if (energy[-back] >= limit) return false;
    return *energy > FAINTEST_ATTACK;
}

struct attacks {
    int first, last; /* where each begins, to within a millisecond before it */
    bool found;
};

static struct attacks find_attacks(const float *head, int from, int until, int rate) {
    int block = frames_in(1, rate), count = QUIET_BEFORE + (until - from) / block + 1;
    float energies[MOST_BLOCKS];
    struct attacks attacks = {0};
    for (int i = 0; i < count; i++) {
        int at = from + (i - QUIET_BEFORE) * block;
        energies[i] = treble_energy(head + at, block);
        if (i < QUIET_BEFORE || !is_attack(energies + i)) continue;
        if (!attacks.found) attacks.first = at;
        attacks.last = at;
        attacks.found = true;
    }
    return attacks;
}

/* Narrows the search to the jumps that leave every attack alone. If there are none, returns the
 * frames to go straight on for, and otherwise 0. */
static int spare_attacks(struct stretch_search *search, const float *head) {
    int rate = search->rate, hop = search->hop, span = frames_in(SPAN, rate);
    int shortest = frames_in(SHORTEST, rate);
    int kept = frames_in(goes_forward(search) ? KEPT_FORWARD : KEPT_BACK, rate);
    struct attacks attacks =
        find_attacks(head, MIN(search->least, 0) - kept + 1, MAX(search->most, 0) + hop, rate);
    if (!attacks.found) return 0;
    if (goes_forward(search) && attacks.first + kept > 0) {
        if (attacks.first - hop < search->most)
            search->hop = MIN(hop, frames_in(HURRIED_HOP, rate));
        search->most = MIN(search->most, attacks.first - search->hop);
        search->least = MAX(shortest, MIN(search->least, search->most - span));
        return search->most < search->least ? MIN(attacks.first + kept, hop) : 0;
    }
    /* A head that is far ahead takes what room there is, before the next attack takes that. */
    bool is_pressed = search->ideal < -frames_in(MOST_BACK / 2, rate);
    if (is_pressed) search->hop = MIN(hop, frames_in(HURRIED_HOP, rate));
    search->least = MAX(search->least, attacks.last + kept);
    search->most = MIN(-shortest, search->least + span);
    return search->most - search->least < (is_pressed ? shortest : span / 2) ? shortest : 0;
}

/* ---- Searching ---- */

static float likeness_of(float product, double energy_a, double energy_b) {
    return (float)(product / sqrt(fmax(energy_a * energy_b, 1e-24)));
}

/* The best of `count` places in `candidates` for the `length` frames of `wanted`. Each step away
 * from `ideal` costs a place `cost` of its likeness. */
static int best_match(const float *wanted, const float *candidates, int length, int count,
                      float ideal, float cost) {
    double own = dot(wanted, wanted, length), energy = dot(candidates, candidates, length);
    double least_energy = 1e-6 * energy; /* below which the running sum is only rounding */
    int best = 0;
    float best_score = -INFINITY;
    for (int i = 0; i < count; i++) {
        const float *place = candidates + i;
        if (i)
            energy += (double)place[length - 1] * place[length - 1] - (double)place[-1] * place[-1];
        float score = likeness_of(dot(wanted, place, length), own, fmax(energy, least_energy)) -
                      cost * fabsf((float)i - ideal);
        if (score > best_score) best = i, best_score = score;
    }
    return best;
}

static void decimate(const float *in, int factor, int count, float *out) {
    for (int i = 0; i < count; i++, in += factor) {
        float sum = 0;
        for (int j = 0; j < factor; j++) sum += in[j];
        out[i] = sum;
    }
}

/* Searches at a low rate first, and then at the full one round what that found. */
static int find_jump(const struct stretch_search *search, const float *head) {
    int factor = MAX(search->rate / COARSE_RATE, 1), length = frames_in(COMPARED, search->rate);
    int count = (search->most - search->least) / factor + 1;
    float wanted[MOST_COARSE] = {0}, candidates[MOST_COARSE] = {0};
    decimate(head, factor, length / factor, wanted);
    decimate(head + search->least, factor, count + length / factor, candidates);
    float cost = (search->is_last ? LAST_DISTANCE_COST : DISTANCE_COST) * (float)factor /
                 (float)frames_in(SPAN, search->rate);
    float ideal = (float)(search->ideal - search->least) / (float)factor;
    int near = search->least +
               factor * best_match(wanted, candidates, length / factor, count, ideal, cost);
    int first = MAX(near - factor, search->least), last = MIN(near + factor, search->most);
    return first +
           best_match(head, head + first, length, last - first + 1, (float)(near - first), 1e-6f);
}

struct stretch_hop stretch_choose(struct stretch_search search, const float *window) {
    if (!search.count) return (struct stretch_hop){.frames = search.hop};
    const float *head = window - search.first;
    int straight = search.spares_attacks ? spare_attacks(&search, head) : 0;
    if (straight) return (struct stretch_hop){.frames = straight};
    int jump = find_jump(&search, head), hop = search.hop;
    const float *other = head + jump;
    float likeness =
        likeness_of(dot(head, other, hop), dot(head, head, hop), dot(other, other, hop));
    return (struct stretch_hop){jump, hop, clampf(likeness, 0, 1)};
}

void stretch_crossfade(float *fresh, const float *old, int frames, float share, float slope,
                       float likeness) {
    for (int i = 0; i < frames; i++) {
        float along = share + slope * (float)i, in = along * along * (3 - 2 * along), out = 1 - in;
        fresh[i] = (fresh[i] * in + old[i] * out) / sqrtf(1 - 2 * in * out * (1 - likeness));
    }
}
