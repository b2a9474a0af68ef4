/* One source's reflected sound: taps for its loudest reflections and echoes, and the rest to the
 * reverbs.
 *
 * Two estimates give the rest. The listener's diffuse field is exact but sees only what is near,
 * and the flow between spaces reaches everywhere. The field is trusted for the near part of a
 * source that is in view or loud, and the flow gives all else. */
#include "acoustics/simulation_state.h"

/* Multiplies the rays of a source that has no average yet. */
enum { FIRST_EFFORT = 4, MAX_ECHOES = 12 };
/* A faint source with more bends in its way round is too deep in hiding for image sources. */
enum { MOST_BENDS = 2 };
/* In energy: geometry that changes the diffuse field by more than this is heard at once. */
static const float SUDDEN = 3;
/* Metres moved between runs, after which the last results say nothing. */
static const float LEAP = 2.5f;
/* The share of a new estimate in a moving source's average. */
static const float AVERAGING = 0.35f;
/* Seconds: a reverb's onset changes by a crossfade, so small changes are not worth making. */
static const float ONSET_TOLERANCE = 0.025f;
/* In dB under a source in the listener's space: where trust in the field begins to fall and where
 * it ends, and where a hidden source begins to ring in its own space and where it wholly does. */
static const float TRUSTED_DB[] = {-8, -14}, APART_DB[] = {-4, -9};
/* In dB under the direct sound at 1 m: where the far part begins to fade and where it is gone. */
static const float FAR_DB[] = {-54, -60};
/* Shares of a source's reverb: what an echo needs to be heard apart from it, and an early
 * reflection to be worth a tap. */
static const float DISTINCT = 0.02f, MASKED = 0.004f;

/* All that is being worked out for one source. */
struct reflecting {
    struct simulation *simulation;
    struct source_task *task;
    struct direct *direct;
    vec3 source;
    bool is_fresh; /* no average is carried on */

    float tapped[OCTAVES]; /* the energy of the image sources that have a tap, */
    bool is_complete;      /* and whether those are all there are */
    float total[OCTAVES];  /* of all its taps and sends */

    bool is_at_home;
    struct arrival heard[FLOW_PARTS];
    struct bound_send {
        float energy[OCTAVES];
        vec3 flow;
        float onset, weight; /* metres, times the energy of all octaves; and that energy */
    } sends[ACOUSTICS_REVERBS];
};

static float sum_of(const float energy[OCTAVES]) {
    float total = 0;
    for (int octave = 0; octave < OCTAVES; octave++) total += energy[octave];
    return total;
}

/* 0 at range[0] dB, to 1 at range[1]. */
static float fall(float energy, const float range[2]) {
    return clampf((10 * log10f(energy + 1e-20f) - range[0]) / (range[1] - range[0]), 0, 1);
}

/* ---- Taps ---- */

/* Adds its energy, were the source as loud all round, to `sum`. False if it cannot be heard. */
static bool add_tap(struct reflecting *reflecting, struct reflection *path, float sum[OCTAVES]) {
    const struct conditions *conditions = &reflecting->simulation->run->conditions;
    float delay = direct_delay(reflecting->direct, conditions, path->length);
    if (conditions->air) air_absorb(path->kept, path->length);
    if (sum_of(path->kept) <= 0 || delay >= ACOUSTICS_MAX_DELAY) return false;
    float cone = cone_gain(&reflecting->task->inputs.cone, reflecting->source, path->points[0]);
    float spreading = 1 / MAX(path->length * path->length, 1);
    for (int octave = 0; octave < OCTAVES; octave++) {
        sum[octave] += path->kept[octave] * spreading;
        reflecting->total[octave] += cone * cone * path->kept[octave] * spreading;
        path->kept[octave] *= cone * cone * (1 - reflecting->direct->guide);
    }
    struct acoustics_path tap = {path->key, true, delay, path->direction, {0}};
    if (cone > 0 && reflecting->direct->guide < 1)
        response_add_path(&reflecting->task->response, tap, path->length, path->kept);
    return true;
}

static void add_reflections(struct reflecting *reflecting, int wanted) {
    struct source_memory *memory = reflecting->task->memory;
    struct reflection found[ACOUSTICS_MAX_REFLECTIONS];
    struct reflection_request request = {.source = reflecting->source,
                                         .is_hidden = reflecting->direct->walls.count,
                                         .wanted = wanted,
                                         .faintest = MASKED * memory->trust *
                                                     memory->diffuse.reverberant[OCTAVE_1_KHZ],
                                         .attempts = 3 * wanted + 2,
                                         .favoured = memory->keys,
                                         .favoured_count = memory->key_count};
    int count =
        images_reflect(reflecting->simulation->images, &request, found, &reflecting->is_complete);
    memory->key_count = 0;
    for (struct reflection *path = found; path < found + count; path++)
        if (add_tap(reflecting, path, reflecting->tapped))
            memory->keys[memory->key_count++] = path->key;
}

/* Takes their energy out of `reverberant`, which holds it if the listener is indoors. Returns their
 * number. */
static int add_echoes(struct reflecting *reflecting, float reverberant[OCTAVES]) {
    const struct simulation *simulation = reflecting->simulation;
    struct reflection found[MAX_ECHOES];
    float echoed[OCTAVES] = {0}, enclosure = field_enclosure(simulation->field);
    float faintest =
        DISTINCT * (reverberant[OCTAVE_1_KHZ] + reflecting->heard[FLOW_FAR].energy[OCTAVE_1_KHZ]);
    int count = echoes_reflect(&simulation->echoes, simulation->run->world, simulation->listener,
                               reflecting->source, faintest,
                               MIN(reflecting->task->inputs.allowance / 2, MAX_ECHOES), found);
    for (int i = 0; i < count; i++) add_tap(reflecting, &found[i], echoed);
    for (int octave = 0; octave < OCTAVES; octave++)
        reverberant[octave] -= MIN(enclosure * echoed[octave], reverberant[octave] / 2);
    return count;
}

/* ---- The two estimates ---- */

static void hear_flow(struct reflecting *reflecting, const struct changes *changes) {
    struct simulation *simulation = reflecting->simulation;
    struct outlook *outlook = &reflecting->task->memory->outlook;
    reflecting->is_at_home = true;
    if (simulation->has_flow) {
        bool has_stayed = outlook->has_looked && !changes_exist(changes) &&
                          vec3_distance(outlook->origin, reflecting->source) == 0 &&
                          spaces_find(simulation->spaces, outlook->home);
        uint32_t space =
            has_stayed ? outlook->home : cell_space(air_place(simulation->air, reflecting->source));
        reflecting->is_at_home = space == flow_home(simulation->flow);
        const struct arrival *heard = flow_from(simulation->flow, space);
        if (reflecting->is_at_home && heard)
            memcpy(reflecting->heard, heard, sizeof reflecting->heard);
        if (!reflecting->is_at_home)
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

/* ---- Sends ---- */

static void bind(struct reflecting *reflecting, int reverb, const float energy[OCTAVES],
                 float share, vec3 direction, float onset) {
    struct bound_send *send = &reflecting->sends[reverb];
    float weight = share * sum_of(energy);
    if (!(weight > 0)) return;
    for (int octave = 0; octave < OCTAVES; octave++) send->energy[octave] += share * energy[octave];
    send->flow = vec3_add_scaled(send->flow, direction, weight);
    send->onset += weight * onset;
    send->weight += weight;
}

/* What comes straight from the opening rings like the space behind it. The rest has been reflected
 * round the listener as well, and rings like the slower of the two spaces. */
static void send_part(struct reflecting *reflecting, const struct arrival *part, vec3 direction,
                      float apartness, float onset) {
    struct simulation *simulation = reflecting->simulation;
    const struct flow *flow = simulation->flow;
    const struct spread *ring = flow_spread(flow, part->ring);
    const struct spread *home = flow_spread(flow, flow_home(flow));
    float focus = MIN(vec3_length(direction), 1), away = 0;
    if (ring) {
        float ratio =
            home ? ring->decay_meters[OCTAVE_1_KHZ] / home->decay_meters[OCTAVE_1_KHZ] : 1;
        away = apartness * lerpf(focus, 1, clampf((ratio - 0.5f) / 0.3f, 0, 1));
    }
    float steered = MIN(focus, away), loudness = reflecting->task->inputs.loudness;
    vec3 unit = vec3_unit(direction);
    if (away < 1)
        bind(reflecting, simulation->reverbs.home, part->energy, 1 - away,
             vec3_scale(unit, (focus - steered) / (1 - away)), onset);
    float demand = loudness * loudness * away * part->energy[OCTAVE_1_KHZ];
    if (!(demand > 0)) return;
    int reverb = reverbs_choose(&simulation->reverbs, flow, part->ring, direction, demand,
                                simulation->run->conditions.speed_of_sound);
    bind(reflecting, reverb, part->energy, away, vec3_scale(unit, steered / away), onset);
}

static vec3 direction_of(const struct arrival *part) {
    float energy = part->energy[OCTAVE_1_KHZ];
    return energy > 1e-20f ? vec3_scale(part->flow, 1 / energy) : (vec3){0};
}

/* The flow knows nothing of taps, so their energy is taken out of it. */
static void discount_taps(struct reflecting *reflecting) {
    const float least_left = 0.3f;
    const struct source_memory *memory = reflecting->task->memory;
    float *near = reflecting->heard[FLOW_NEAR].energy, *far = reflecting->heard[FLOW_FAR].energy;
    for (int octave = 0; octave < OCTAVES; octave++) {
        near[octave] *= 1 - memory->trust;
        float excess =
            reflecting->tapped[octave] - memory->trust * memory->diffuse.mirrored[octave];
        if (reflecting->is_at_home || excess <= 0 || near[octave] + far[octave] <= 0) continue;
        float left = MAX(1 - excess / (near[octave] + far[octave]), least_left);
        near[octave] *= left, far[octave] *= left;
    }
}

static void send_both_parts(struct reflecting *reflecting, const float reverberant[OCTAVES]) {
    const struct source_memory *memory = reflecting->task->memory;
    const struct direct *direct = reflecting->direct;
    struct arrival *near = &reflecting->heard[FLOW_NEAR], *far = &reflecting->heard[FLOW_FAR];
    vec3 near_direction = direction_of(near), far_direction = direction_of(far);
    float far_gain = 1 - fall(far->energy[OCTAVE_1_KHZ], FAR_DB);
    float straight = vec3_distance(direct->source, direct->listener);
    float shortest = MAX(straight, direct->way_length);
    discount_taps(reflecting);

    float from_flow = sum_of(near->energy);
    for (int octave = 0; octave < OCTAVES; octave++) {
        float left_out = MAX(memory->diffuse.mirrored[octave] - reflecting->tapped[octave], 0);
        near->energy[octave] +=
            memory->trust * (reverberant[octave] + (reflecting->is_complete ? 0 : left_out));
        far->energy[octave] *= far_gain;
    }
    float field_share = from_flow > 0 ? 1 - from_flow / sum_of(near->energy) : 1;
    float onset = lerpf(shortest, memory->diffuse.onset, field_share);
    send_part(reflecting, near, vec3_lerp(near_direction, memory->diffuse.flow, field_share),
              memory->apartness, MAX(onset, shortest));
    const struct spread *ring = flow_spread(reflecting->simulation->flow, far->ring);
    bool is_by_air =
        direct->way_length > 0 && flow_lingers_in(reflecting->simulation->flow, far->ring);
    send_part(reflecting, far, far_direction, 1,
              (is_by_air ? shortest : straight) + (ring ? ring->free_path / 2 : 0));
}

static void finish_sends(struct reflecting *reflecting) {
    const struct conditions *conditions = &reflecting->simulation->run->conditions;
    const struct source_inputs *inputs = &reflecting->task->inputs;
    struct source_memory *memory = reflecting->task->memory;
    struct acoustics_response *response = &reflecting->task->response;
    float cone = inputs->cone.mean * inputs->cone.mean, unguided = 1 - reflecting->direct->guide;
    for (int reverb = 0; reverb < ACOUSTICS_REVERBS; reverb++) {
        const struct bound_send *bound = &reflecting->sends[reverb];
        bool was_sent = memory->demands[reverb] > 0 && !reflecting->is_fresh;
        memory->demands[reverb] = inputs->loudness * inputs->loudness * bound->energy[OCTAVE_1_KHZ];
        for (int octave = 0; octave < OCTAVES; octave++)
            reflecting->total[octave] += cone * bound->energy[octave];
        if (!(bound->weight * cone * unguided > 0) || response->send_count == ACOUSTICS_MAX_SENDS)
            continue;
        float onset = direct_delay(reflecting->direct, conditions, bound->onset / bound->weight);
        if (!was_sent || fabsf(onset - memory->onsets[reverb]) > ONSET_TOLERANCE)
            memory->onsets[reverb] = onset;
        struct acoustics_send *send = &response->sends[response->send_count++];
        *send = (struct acoustics_send){.reverb = reverb,
                                        .delay = memory->onsets[reverb],
                                        .direction = vec3_scale(bound->flow, 1 / bound->weight)};
        for (int octave = 0; octave < OCTAVES; octave++)
            send->gains[octave] = sqrtf(cone * unguided * bound->energy[octave]);
    }
}

void simulation_reflect(struct simulation *simulation, struct source_task *task,
                        const struct changes *changes, struct direct *direct, vec3 source,
                        float moved) {
    struct source_memory *memory = task->memory;
    struct reflecting reflecting = {simulation, task, direct, source,
                                    .is_fresh = !(memory->inputs.loudness > 0) || moved > LEAP};
    hear_flow(&reflecting, changes);
    weigh_estimates(&reflecting, moved == 0);
    decay_on_the_way(&reflecting, &reflecting.heard[FLOW_NEAR]);
    if (flow_lingers_in(simulation->flow, reflecting.heard[FLOW_FAR].ring))
        decay_on_the_way(&reflecting, &reflecting.heard[FLOW_FAR]);
    if (memory->trust > 0) {
        average_diffuse(&reflecting, moved == 0);
    } else {
        memory->diffuse = (struct diffuse){0};
        memory->generation = 0, memory->decay_weight = 0;
    }
    float reverberant[OCTAVES];
    memcpy(reverberant, memory->diffuse.reverberant, sizeof reverberant);
    int echo_count = memory->trust > 0 ? add_echoes(&reflecting, reverberant) : 0;
    bool is_remote = memory->trust == 0 && (!memory->way.count || memory->way.count > MOST_BENDS);
    add_reflections(&reflecting, is_remote ? 0 : task->inputs.allowance - echo_count);
    send_both_parts(&reflecting, reverberant);
    finish_sends(&reflecting);

    float scale =
        task->inputs.reflected_gain * MAX(vec3_distance(direct->source, direct->listener), 1);
    for (int octave = 0; octave < OCTAVES; octave++)
        direct->guided[octave] = direct->guide * reflecting.total[octave] * scale * scale;
    task->reflected = (1 - direct->guide) * reflecting.total[OCTAVE_1_KHZ];
}
