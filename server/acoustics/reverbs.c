#include "acoustics/reverbs.h"

/* A space takes a reverb from another if it sends so many times the energy. */
static const float TAKEOVER = 3;
/* What is left of a reverb's demand after a tick: about what is left of a hall's tail. */
static const float FADING = 0.6f;
/* Two spaces share a reverb if their decays are within this factor, and they are heard from
 * directions with this cosine between them. */
static const float ALIKE_DECAY = 1.3f, ALIKE_DIRECTION = 0.85f;
static const float FAINTEST_TINT = 0.01f, INAUDIBLE_CHANGE = 0.02f;

static float need_of(const struct reverb_slot *slot) {
    return MAX(slot->demand, slot->past_demand);
}

void reverbs_begin_tick(struct reverbs *reverbs) {
    for (int i = 0; i < ACOUSTICS_REVERBS; i++) {
        struct reverb_slot *slot = &reverbs->slots[i];
        slot->past_demand = MAX(slot->demand, FADING * slot->past_demand);
        slot->demand = 0;
    }
}

static bool differ(float a, float b) {
    return fabsf(a - b) > INAUDIBLE_CHANGE * MAX(a, b);
}

void reverbs_tune(struct reverbs *reverbs, int index, const float t30[MATERIAL_OCTAVES],
                  const float energy[MATERIAL_OCTAVES]) {
    struct reverb_slot *slot = &reverbs->slots[index];
    struct acoustics_reverb tuning;
    float most = 0;
    bool is_audible = false;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) most = MAX(most, energy[octave]);
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        tuning.t30[octave] = t30[octave];
        tuning.band_gains[octave] = most > 0 ? MAX(sqrtf(energy[octave] / most), FAINTEST_TINT) : 1;
        is_audible |= differ(tuning.t30[octave], slot->tuning.t30[octave]) ||
                      differ(tuning.band_gains[octave], slot->tuning.band_gains[octave]);
    }
    if (is_audible) slot->tuning = tuning;
}

void reverbs_tune_to_space(struct reverbs *reverbs, int index, const struct flow *flow,
                           float speed_of_sound) {
    const struct spread *spread = flow_spread(flow, reverbs->slots[index].space);
    const struct arrival *heard = flow_from(flow, reverbs->slots[index].space);
    if (!spread || !heard) return;
    float meters[OCTAVES], t30[MATERIAL_OCTAVES], energy[MATERIAL_OCTAVES];
    flow_room_decay(flow, spread, meters);
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        t30[octave] = meters[octave] / speed_of_sound;
        energy[octave] = heard[FLOW_NEAR].energy[octave] + heard[FLOW_FAR].energy[octave];
    }
    reverbs_tune(reverbs, index, t30, energy);
}

/* -1 if the space has none. */
static int find(const struct reverbs *reverbs, uint32_t space) {
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        if (reverbs->slots[i].space == space) return i;
    return -1;
}

static int least_needed(const struct reverbs *reverbs) {
    int least = reverbs->home == 0;
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        if (i != reverbs->home && need_of(&reverbs->slots[i]) < need_of(&reverbs->slots[least]))
            least = i;
    return least;
}

static void give(struct reverbs *reverbs, int index, const struct flow *flow, uint32_t space,
                 float speed_of_sound) {
    struct reverb_slot *slot = &reverbs->slots[index];
    slot->space = space;
    slot->demand = slot->past_demand = 0;
    reverbs->version++;
    reverbs_tune_to_space(reverbs, index, flow, speed_of_sound);
}

static bool decays_are_alike(float a, float b) {
    return MAX(a, b) < ALIKE_DECAY * MIN(a, b);
}

/* A listener who walks into a space that rings like the last takes its reverb along. */
void reverbs_follow(struct reverbs *reverbs, const struct flow *flow, float speed_of_sound) {
    uint32_t home = flow_home(flow), former = reverbs->slots[reverbs->home].space;
    if (home != former) {
        const struct spread *now = flow_spread(flow, home), *before = flow_spread(flow, former);
        int index = home == NO_SPACE ? -1 : find(reverbs, home);
        if (!now || !before ||
            decays_are_alike(now->decay_meters[OCTAVE_1_KHZ], before->decay_meters[OCTAVE_1_KHZ])) {
            if (index >= 0) reverbs->slots[index].space = former;
            reverbs->slots[index = reverbs->home].space = home;
        } else if (index < 0) {
            give(reverbs, index = least_needed(reverbs), flow, home, speed_of_sound);
        }
        reverbs->home = index;
        reverbs->version++;
    }
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        if (i != reverbs->home) reverbs_tune_to_space(reverbs, i, flow, speed_of_sound);
}

/* In octaves of decay time, and about as much for a right angle. */
static int most_alike(const struct reverbs *reverbs, float t30, vec3 direction) {
    int best = reverbs->home;
    float least = INFINITY;
    for (int i = 0; i < ACOUSTICS_REVERBS; i++) {
        const struct reverb_slot *slot = &reverbs->slots[i];
        vec3 own = i == reverbs->home ? (vec3){0} : slot->direction;
        float unlike = fabsf(log2f(slot->tuning.t30[OCTAVE_1_KHZ] / t30)) +
                       (1 - vec3_dot(own, vec3_unit(direction))) / 2;
        if (unlike < least) least = unlike, best = i;
    }
    return best;
}

int reverbs_choose(struct reverbs *reverbs, const struct flow *flow, uint32_t space, vec3 direction,
                   float demand, float speed_of_sound) {
    const struct spread *spread = flow_spread(flow, space);
    if (!spread) return reverbs->home;
    int index = find(reverbs, space), spare = least_needed(reverbs);
    if (index < 0) {
        float t30 = spread->decay_meters[OCTAVE_1_KHZ] / speed_of_sound;
        int other = most_alike(reverbs, t30, direction);
        const struct reverb_slot *slot = &reverbs->slots[other];
        bool serves = other != reverbs->home &&
                      decays_are_alike(slot->tuning.t30[OCTAVE_1_KHZ], t30) &&
                      vec3_dot(slot->direction, vec3_unit(direction)) > ALIKE_DIRECTION;
        if (serves || demand <= TAKEOVER * need_of(&reverbs->slots[spare])) return other;
        give(reverbs, index = spare, flow, space, speed_of_sound);
    }
    reverbs->slots[index].direction = vec3_unit(direction);
    reverbs->slots[index].demand = MAX(reverbs->slots[index].demand, demand);
    return index;
}
