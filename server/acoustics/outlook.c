#include "acoustics/outlook.h"

/* Metres that the source may move before it looks again. */
static const float HOLD = 0.75f;

static uint16_t upper_half(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 16;
}

static float from_upper_half(uint16_t half) {
    uint32_t bits = (uint32_t)half << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static struct sight look(const struct outlook *outlook, const struct atlas *atlas, vec3 direction) {
    struct ray ray = {outlook->origin, direction, INFINITY};
    struct landing front, behind;
    float passed[OCTAVES];
    if (!landing_find(atlas, &ray, outlook->home, &front))
        return (struct sight){.reach = OUTLOOK_REACH};
    struct sight sight = {.space = front.space, .reach = front.hit.distance};
    if (!landing_behind(atlas, &ray, &front, &behind, passed)) return sight;
    sight.behind = behind.space;
    sight.reach = vec3_distance(ray.origin, behind.point);
    for (int octave = 0; octave < OCTAVES; octave++)
        sight.passed[octave] =
            upper_half(MIN(passed[octave], 1 - front.hit.material->kept[octave]));
    return sight;
}

static bool is_known(const struct atlas *atlas, uint32_t space) {
    return space == NO_SPACE || spaces_find(atlas->spaces, space);
}

bool outlook_update(struct outlook *outlook, const struct atlas *atlas,
                    const vec3 directions[OUTLOOK_RAYS], const struct changes *changes, vec3 source,
                    uint32_t home) {
    bool is_new = !outlook->has_looked || home != outlook->home ||
                  outlook->window != atlas->spaces->moves ||
                  !(vec3_distance(source, outlook->origin) < HOLD);
    if (is_new) *outlook = (struct outlook){true, source, home, .window = atlas->spaces->moves};
    struct changes all;
    if (outlook->shifts != atlas->spaces->shifts) {
        all = *changes;
        spaces_add_shifts(atlas->spaces, &outlook->shifts, &all);
        changes = &all;
    }
    struct bounds around = bounds_grown(&(struct bounds){source, source}, OUTLOOK_REACH);
    bool may_be_met = changes_overlap(changes, &around), has_changed = false;
    for (int i = 0; i < OUTLOOK_RAYS; i++) {
        struct sight *sight = &outlook->sights[i];
        bool holds = !is_new && is_known(atlas, sight->space) && is_known(atlas, sight->behind);
        if (holds && !may_be_met) continue;
        vec3 direction = directions[i];
        if (holds && !changes_meet_line(changes, outlook->origin,
                                        vec3_add_scaled(outlook->origin, direction, sight->reach)))
            continue;
        *sight = look(outlook, atlas, direction);
        has_changed = true;
    }
    return has_changed;
}

/* `best` is the energy of the addition that gave the sum its ring. */
static void add(struct arrival *sum, float *best, const struct arrival *from,
                const float *restrict shares) {
    for (int octave = 0; octave < OCTAVES; octave++)
        sum->energy[octave] += shares[octave] * from->energy[octave];
    sum->flow = vec3_add_scaled(sum->flow, from->flow, shares[OCTAVE_1_KHZ]);
    float energy = shares[OCTAVE_1_KHZ] * from->energy[OCTAVE_1_KHZ];
    if (energy > *best) *best = energy, sum->ring = from->ring;
}

void outlook_hear(const struct outlook *outlook, const struct flow *flow,
                  struct arrival heard[FLOW_PARTS]) {
    float best[FLOW_PARTS] = {0}, shares[OCTAVES];
    heard[FLOW_NEAR] = heard[FLOW_FAR] = (struct arrival){0};
    int at_home = 0;
    for (int i = 0; i <= OUTLOOK_RAYS; i++) {
        /* The rays that land at home are many, and are added last, all at once. */
        uint32_t space = i < OUTLOOK_RAYS ? outlook->sights[i].space : outlook->home;
        at_home += i < OUTLOOK_RAYS && space == outlook->home;
        const struct arrival *from =
            i == OUTLOOK_RAYS || space != outlook->home ? flow_from(flow, space) : NULL;
        for (int octave = 0; from && octave < OCTAVES; octave++)
            shares[octave] = (i < OUTLOOK_RAYS ? 1.0f : at_home) / OUTLOOK_RAYS;
        for (int part = 0; from && part < FLOW_PARTS; part++)
            add(&heard[part], &best[part], &from[part], shares);
    }
    for (const struct sight *sight = outlook->sights; sight < outlook->sights + OUTLOOK_RAYS;
         sight++) {
        const struct arrival *from = sight->behind ? flow_from(flow, sight->behind) : NULL;
        for (int octave = 0; from && octave < OCTAVES; octave++)
            shares[octave] = from_upper_half(sight->passed[octave]) / OUTLOOK_RAYS;
        for (int part = 0; from && part < FLOW_PARTS; part++)
            add(&heard[FLOW_FAR], &best[FLOW_FAR], &from[part], shares);
    }
}
