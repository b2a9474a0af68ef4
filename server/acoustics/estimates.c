/* The two estimates of a source's reverb. The listener's diffuse field is exact but sees only what
 * is near, and the flow between spaces reaches everywhere. The field is trusted for the near part
 * of a source that is in view or loud, and the flow gives all else. */
#include "acoustics/reflecting.h"

/* Multiplies the rays of a source that has no average yet. */
enum { FIRST_EFFORT = 4 };
/* In energy: geometry that changes the diffuse field by more than this is heard at once. */
static const float SUDDEN = 3;
/* The share of a new estimate in a moving source's average. */
static const float AVERAGING = 0.35f;
/* In dB under a source in the listener's space: where trust in the field begins to fall and where
 * it ends, and where a hidden source begins to ring in its own space and where it wholly does. */
static const float TRUSTED_DB[] = {-8, -14}, APART_DB[] = {-4, -9};

/* The flow counts what the walls reflect. What comes back from another space also passes the source
 * once before it strikes them. */
static void hear_at_home(struct reflecting *reflecting, uint32_t home) {
    const float least_kept = 0.2f;
    const struct arrival *heard = flow_from(reflecting->simulation->flow, home);
    const struct spread *spread = flow_spread(reflecting->simulation->flow, home);
    if (!heard || !spread) return;
    memcpy(reflecting->heard, heard, sizeof reflecting->heard);
    struct arrival *far = &reflecting->heard[FLOW_FAR];
    float gain = 1 / MAX(spread->kept, least_kept);
    for (int octave = 0; octave < OCTAVES; octave++) far->energy[octave] *= gain;
    far->flow = vec3_scale(far->flow, gain);
}

/* Whether the diffuse field tells all, so that the source needs no outlook: it is indoors, and in
 * view with no slower room near, or else in the listener's room and at most just behind something.
 */
static bool is_in_company(const struct reflecting *reflecting, const struct cell *cell) {
    const float small_detour = 1.2f;
    const struct simulation *simulation = reflecting->simulation;
    const struct direct *direct = reflecting->direct;
    if (field_enclosure(simulation->field) < 1) return false;
    if (!direct->walls.count && !flow_lingers_anywhere(simulation->flow)) return true;
    const struct space *home = spaces_find(simulation->spaces, flow_home(simulation->flow));
    float straight = vec3_distance(direct->source, direct->listener);
    return home && cell && cell->is_assigned && cell->room == home->room &&
           (!direct->walls.count ||
            (direct->way_length > 0 && direct->way_length < small_detour * straight));
}

static void hear_flow(struct reflecting *reflecting, const struct changes *changes) {
    struct simulation *simulation = reflecting->simulation;
    struct outlook *outlook = &reflecting->task->memory->outlook;
    reflecting->is_at_home = true;
    if (simulation->has_flow) {
        uint32_t home = flow_home(simulation->flow);
        const struct cell *cell = air_place(simulation->air, reflecting->source);
        uint32_t space = cell_space(cell);
        reflecting->is_at_home = space == home || is_in_company(reflecting, cell);
        if (reflecting->is_at_home)
            hear_at_home(reflecting, space == NO_SPACE ? home : space);
        else
            outlook_update(outlook, &(struct atlas){simulation->air, simulation->spaces},
                           simulation->outlook_directions, changes, reflecting->source, space);
    }
    if (reflecting->is_at_home)
        outlook->has_looked = false;
    else
        outlook_hear(outlook, simulation->flow, reflecting->heard);
}

/* The flow mixes each space at once, but sound decays while it crosses one (Barron's revised
 * theory). Against ray traces of real levels, the flow misses this share of the loss on the way. */
static void decay_on_the_way(const struct reflecting *reflecting, struct arrival *part) {
    const float missed = 0.25f, most_db = 4;
    const struct flow *flow = reflecting->simulation->flow;
    const struct spread *ring = flow_spread(flow, part->ring);
    if (reflecting->is_at_home || !ring) return;
    const struct direct *direct = reflecting->direct;
    float meters = MAX(direct->way_length, vec3_distance(direct->source, direct->listener));
    for (int octave = 0; octave < OCTAVES; octave++) {
        float db = MIN(missed * 60 * meters / ring->decay_meters[octave], most_db);
        float left = expf(-db * (logf(10) / 10));
        part->energy[octave] *= left;
        if (octave == OCTAVE_1_KHZ) part->flow = vec3_scale(part->flow, left);
    }
}

/* Sets how far the field is trusted, and how far the source rings in a space of its own. */
static void weigh_estimates(struct reflecting *reflecting, bool is_still) {
    const struct flow *flow = reflecting->simulation->flow;
    struct source_memory *memory = reflecting->task->memory;
    const struct arrival *home = flow_from(flow, flow_home(flow));
    float trust = 1, apartness = 0, at_home = home ? home[FLOW_NEAR].energy[OCTAVE_1_KHZ] : 0;
    if (!reflecting->is_at_home && reflecting->direct->walls.count) {
        float share = at_home > 0 ? reflecting->heard[FLOW_NEAR].energy[OCTAVE_1_KHZ] / at_home : 0;
        trust = 1 - fall(share, TRUSTED_DB);
        apartness = fall(share, APART_DB);
    }
    /* A source that has only just gone out of view keeps some trust, unless a door has shut it off.
     */
    float step = reflecting->is_fresh || is_still ? 1 : AVERAGING;
    memory->trust += clampf(trust - memory->trust, -step, step);
    memory->apartness += clampf(apartness - memory->apartness, -step, step);
}

/* Once all is at rest a plain mean begins, so that nothing is left of how things were. */
static void average_diffuse(struct reflecting *reflecting, bool is_still) {
    struct simulation *simulation = reflecting->simulation;
    struct source_memory *memory = reflecting->task->memory;
    struct diffuse *mean = &memory->diffuse;
    bool is_new_field = memory->generation != field_generation(simulation->field);
    bool is_fresh = reflecting->is_fresh || !memory->generation;
    is_still = is_still && !is_fresh && !is_new_field && !simulation->field_changed;
    memory->still_runs = is_still ? MIN(memory->still_runs + 1, SETTLING_RUNS) : 0;
    memory->generation = field_generation(simulation->field);
    if (memory->still_runs == SETTLING_RUNS) return;

    float share = is_fresh ? 1 : is_still ? 1.0f / memory->still_runs : AVERAGING;
    float loudness = reflecting->task->inputs.loudness;
    float power = loudness * loudness * memory->trust * (1 - memory->apartness);
    struct diffuse now = field_join(simulation->field, reflecting->source,
                                    share == 1 ? FIRST_EFFORT : 1, share * power);
    float old_energy = sum_of(mean->reverberant) + sum_of(mean->mirrored);
    float new_energy = sum_of(now.reverberant) + sum_of(now.mirrored);
    if (is_new_field && MAX(old_energy, new_energy) > SUDDEN * MIN(old_energy, new_energy))
        share = 1;
    old_energy *= 1 - share, new_energy *= share;
    for (int octave = 0; octave < OCTAVES; octave++) {
        mean->reverberant[octave] =
            lerpf(mean->reverberant[octave], now.reverberant[octave], share);
        mean->mirrored[octave] = lerpf(mean->mirrored[octave], now.mirrored[octave], share);
    }
    memory->decay_weight = power * sum_of(mean->reverberant);
    simulation->fresh_weight += share * memory->decay_weight;
    if (!(new_energy > 0)) return;
    float new_share = new_energy / (old_energy + new_energy);
    mean->flow = vec3_lerp(mean->flow, now.flow, new_share);
    mean->onset = lerpf(mean->onset, now.onset, new_share);
}

void reflecting_estimate(struct reflecting *reflecting, const struct changes *changes,
                         bool is_still) {
    const struct simulation *simulation = reflecting->simulation;
    struct source_memory *memory = reflecting->task->memory;
    hear_flow(reflecting, changes);
    weigh_estimates(reflecting, is_still);
    decay_on_the_way(reflecting, &reflecting->heard[FLOW_NEAR]);
    if (flow_lingers_in(simulation->flow, reflecting->heard[FLOW_FAR].ring))
        decay_on_the_way(reflecting, &reflecting->heard[FLOW_FAR]);
    if (memory->trust > 0) {
        average_diffuse(reflecting, is_still);
    } else {
        memory->diffuse = (struct diffuse){0};
        memory->generation = 0, memory->decay_weight = 0;
    }
}
